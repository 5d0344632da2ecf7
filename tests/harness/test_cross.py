"""Leaving one data set out, on simulated trees in the published layouts."""

import contextlib
import csv
import itertools
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import roc_auc_score, roc_curve

from facepad._data.samples import read_samples
from facepad.errors import InputError
from facepad.evaluation import Method, evaluate_cross, evaluate_pad, evaluate_scores
from facepad.evaluation.protocols.oulu_npu.simulate import write_mjpeg
from facepad.plugin import Registry
from harness import manual, trees
from harness.stages import Colours, Middle

WITHIN, ACROSS = manual.commands("data-sets.md")
OCIM = ["casia-fasd", "msu-mfsd", "oulu-npu", "replay-attack"]


@pytest.fixture(scope="module")
def folder(captures, tmp_path_factory):
    folder, takes = tmp_path_factory.mktemp("ocim"), itertools.count()

    def film(path, kind, subject):
        stills = sorted((captures / kind.removeprefix("cut_")).rglob("*.png"))
        rgb = np.asarray(Image.open(stills[(take := next(takes)) % len(stills)]))
        write_mjpeg(path, [np.roll(rgb, take % 11, 1)])

    trees.write(folder / "oulu", trees.oulu_npu([1, 36], [1], [1]), film)
    trees.write(folder / "casia", trees.casia_fasd(2, 1), film)
    trees.write(folder / "replay", trees.replay_attack((1, 0, 0), ["adverse"]), film)
    trees.write(folder / "msu", trees.msu_mfsd(1, 1), film)
    return folder


@pytest.fixture(scope="module")
def printed(folder):
    return manual.run(ACROSS, folder).stdout


def scores_in(path):
    rows = list(csv.DictReader(path.read_text().splitlines()))
    return rows, np.array([row["label"] == "live" for row in rows]), np.array([float(row["score"]) for row in rows])


def test_the_four_protocols_agree_with_scikit_learn(printed, folder):
    report = json.loads((folder / "ocim/report.json").read_text())
    assert [(fold["name"], fold["total"]) for fold in report["folds"]] == list(zip(OCIM, [36, 16, 10, 12], strict=True))
    for fold in report["folds"]:
        dev, _, _ = scores_in(folder / f"ocim/scores/{fold['name']}-dev.csv")
        assert {row["subject"].split("/")[0] for row in dev} == set(OCIM) - {fold["name"]}
        _, is_live, scores = scores_in(folder / f"ocim/scores/{fold['name']}-test.csv")
        is_live, scores = is_live[~np.isnan(scores)], scores[~np.isnan(scores)]
        fpr, tpr, _ = roc_curve(is_live, scores, drop_intermediate=False)
        closest = np.isclose(abs(fpr + tpr - 1), abs(fpr + tpr - 1).min())
        assert np.isclose(fold["hter_at_test_threshold"], (fpr + 1 - tpr)[closest] / 2).any()
        assert fold["auc"] == pytest.approx(roc_auc_score(is_live, scores))
        assert fold["tpr_at_fpr"]["0.01"] == pytest.approx(tpr[fpr <= 0.01].max())
        for rate, threshold in (("hter", "threshold"), ("hter_at_test_threshold", "test_threshold")):
            is_wrong = (scores > fold[threshold]) != is_live
            assert fold[rate] == pytest.approx((is_wrong[is_live].mean() + is_wrong[~is_live].mean()) / 2)
    assert "HTER at source threshold" in printed and "HTER at test set's own" in printed


def test_its_scores_give_the_report_again(printed, folder):
    again = evaluate_scores(folder / "ocim/scores")
    assert again.to_dict()["folds"] == json.loads((folder / "ocim/report.json").read_text())["folds"]
    assert again.tables[0].name == "cross-per-file"


def test_a_data_sets_own_subsets_train_and_test(folder):
    figures = json.loads(manual.run(f"{WITHIN} --json", folder).stdout)
    assert (figures["total"], figures["dev_total"], list(figures["by"]["quality"])) == (
        12,
        24,
        ["high", "low", "normal"],
    )


LEARNT = []


class Curious(Colours):
    def fit(self, crops, is_live, subjects, data_sets, attack_types):
        LEARNT.append(set(zip(is_live, subjects, data_sets, attack_types, strict=True)))


@pytest.fixture(scope="module")
def method():
    registry = Registry()
    registry.add("middle", Middle)
    registry.add("curious", Curious)
    return Method(detector="middle", features=["curious"], registry=registry, frames=1)


@pytest.fixture
def labs(captures, tmp_path):
    """Two data sets that both number their people from 1."""
    for (lab, number), name in zip(itertools.product("ab", "12"), ["ana", "ben", "cy", "di"], strict=True):
        for kind in ("live", "print"):
            shutil.copytree(captures / kind / name, tmp_path / lab / kind / number)
    with contextlib.chdir(tmp_path):
        yield tmp_path


def test_fit_learns_the_source_sets_labels_and_none_of_the_test_sets(labs, method):
    LEARNT.clear()
    report = evaluate_cross(["a", "b"], method, test=["B"])
    assert report.figures["name"] == "b" and "1, 2" in report.facts["Subjects"]
    assert LEARNT[0] == {(kind == "live", f"a/{n}", "a", kind) for n in "12" for kind in ("live", "print")}


def test_numbers_in_two_data_sets_are_two_people_but_in_one_are_leakage(labs, method):
    assert "a and b both have a subject 1" in evaluate_pad("b", method, train="a").notes[0]
    (labs / "a").rename("b_train")
    with pytest.raises(InputError, match="subject '1' is in both the training and the test set"):
        evaluate_pad("b", method, train="b_train")


def test_what_would_mislead_is_refused(captures, method):
    samples = read_samples(captures)
    with pytest.raises(InputError, match="must have 2 to 100 values, and it has 1"):
        evaluate_cross(samples, method)
    with pytest.raises(InputError, match="no subject 'eve' to test on; there are ana, ben"):
        evaluate_cross(samples, method, leave_out="Subject", test=["eve"])
    with pytest.raises(InputError, match="subject 'ana' is in both the training and the test set of 0"):
        evaluate_cross([replace(s, columns={"take": s.path.stem}) for s in samples], method, leave_out="take")
    with pytest.raises(InputError, match="no attacks in the data without attack"):
        evaluate_cross([replace(s, columns={"data_set": "live" if s.is_live else "attack"}) for s in samples], method)


def test_the_manuals_reader_is_found_as_a_plugin(tmp_path, monkeypatch):
    (tmp_path / "my_lab.py").write_text(*manual.blocks("data-sets.md", "python"))
    (about := tmp_path / "my_lab-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: my-lab\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[facepad]\nmy-lab = my_lab\n")
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "07_print_Pixel.jpg").touch()
    [sample] = read_samples(f"my-lab:{tmp_path}")
    assert (sample.kind, sample.subject, sample.columns["camera"]) == ("print", "my-lab/7", "pixel")
