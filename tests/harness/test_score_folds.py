"""Score files as folds: given in pairs, or as a report's own folder."""

import json

import pytest

from facepad.errors import InputError
from facepad.evaluation import evaluate_scores
from facepad.evaluation.protocols.oulu_npu.rules import folds_of
from harness import manual


@pytest.fixture
def folder(tmp_path):
    """Protocol 4's six folds. Each has a scale of its own, and the first gets all its test videos wrong."""
    for number, rule in enumerate(folds_of(4), 1):
        for subset in ("dev", "test"):
            is_wrong, lines = (number, subset) == (1, "test"), []
            for video in rule.videos(subset):
                score = ((video.kind == "live") != is_wrong) * (2 if subset == "test" else 1)
                lines.append(f"{video.name},{10 * number + score}\n")
            (tmp_path / f"{number}-{subset}.txt").write_text("".join(lines))
    return tmp_path


def figures(arguments, folder):
    return json.loads(manual.run(f"facepad evaluate scores {arguments} --json", folder).stdout)


def test_each_pair_is_a_fold(folder):
    pairs = [f"--dev {number}-dev.txt --test {number}-test.txt" for number in range(1, 7)]
    for arguments in (" ".join(pairs), " ".join(pairs[::-1]) + " --oulu-protocol 4", ".", ". --oulu-protocol 4"):
        found = figures(arguments, folder)
        assert [fold["acer"] for fold in found["folds"]] == [1, 0, 0, 0, 0, 0]
        assert [fold["threshold"] for fold in found["folds"]] == [11, 21, 31, 41, 51, 61]
        assert found["acer"] == pytest.approx(1 / 6)


def test_one_dev_file_serves_several_test_files(folder):
    found = figures("--dev 2-dev.txt --test 2-test.txt --test 3-test.txt", folder)
    assert [fold["apcer"] for fold in found["folds"]] == [0, 1]


def test_a_reports_folder_is_read_without_an_earlier_runs_folds(folder):
    evaluate_scores(folder).write(folder / "report")
    first = evaluate_scores(*([folder / f"{n}-{subset}.txt" for n in (1, 2)] for subset in ("dev", "test")))
    first.write(folder / "report")
    assert (folder / "report/scores/6-test.csv").exists()
    for path in ("report", "report/scores"):
        assert figures(path, folder)["folds"] == first.to_dict()["folds"]


def test_files_that_do_not_pair_up_are_refused(folder):
    dev, test = ([folder / f"{n}-{subset}.txt" for n in (1, 2)] for subset in ("dev", "test"))
    with pytest.raises(InputError, match="2 dev and 1 test files"):
        evaluate_scores(dev, test[0])
    with pytest.raises(InputError, match=r"one for each fold \(6\), not 2"):
        evaluate_scores(dev, test, oulu_protocol=4)
    manual.run("facepad evaluate scores --dev 1-dev.txt 2-dev.txt --test 1-test.txt", folder, status=2)
    dev[0].unlink()
    with pytest.raises(InputError, match=r"1-test\.txt has no dev file beside it"):
        evaluate_scores(folder)
