"""The protocols, end to end, on the simulated set."""

import csv
import json
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter

import numpy as np
import pytest

from core.test_onnx_cnn import save_map_network
from facepad import Pipeline
from facepad._data.clips import read_eyes
from facepad._frames.sampling import sample_frames
from facepad.errors import InputError
from facepad.evaluation import (
    Extras,
    Method,
    Runner,
    evaluate_oulu_npu,
    evaluate_scores,
    simulate_oulu_npu,
    write_crops,
)
from harness import manual

SIMULATE, EVALUATE, SCORES, AGAIN = (c for c in manual.commands("evaluation.md") if " pad " not in c)
BASELINE = Method(features=["color-lbp"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    manual.run(SIMULATE, folder := tmp_path_factory.mktemp("oulu"))
    return folder


@pytest.fixture(scope="module")
def printed(folder):
    return manual.run(EVALUATE, folder).stdout


def scores_in(report_folder, pattern="protocol-*"):
    return {path.name: path.read_text() for path in (report_folder / "scores").glob(pattern)}


def test_all_protocols_give_the_papers_tables(printed, folder):
    for number in ("III", "IV", "V", "VI", "VII"):
        assert printed.count(f"Table {number}:") == 2
        assert (folder / f"oulu-report/tables/table-{number}-per-frame.tex").exists()
    assert "27.2 ± 14.3" in printed and "These videos are simulated" in printed
    figures = json.loads((folder / "oulu-report/report.json").read_text())["protocols"]
    assert [len(protocol["folds"]) for protocol in figures.values()] == [1, 1, 6, 6]
    # One user in each subset, where the real test set has twenty.
    assert [protocol["folds"][0]["total"] for protocol in figures.values()] == [30, 54, 15, 3]
    assert figures["3"]["controls"]["auc"] > 0.9
    assert len(list(folder.glob("oulu-report/cache/*/*.npz"))) == 270


def test_the_score_files_give_the_same_figures(printed, folder):
    again, first = (
        json.loads(manual.run(AGAIN, folder).stdout),
        json.loads((folder / "oulu-report/report.json").read_text()),
    )
    assert (again["protocols"], again["title"]) == (first["protocols"], first["title"])


def test_a_network_keeps_its_own_score_as_in_any_evaluation_and_each_fold_may_have_one(folder, tmp_path):
    options = {"eyes": True, "runner": Runner(notify=id)}
    write_crops(folder / "oulu", tmp_path, oulu_protocols=[1], crop_scale=1, size=(24, 16), frames=1, **options)
    rows = list(csv.DictReader((tmp_path / "manifest.csv").read_text().splitlines()))
    assert Counter((row["fold"], row["subset"]) for row in rows) == {
        ("protocol-1", subset): count for subset, count in {"train": 60, "dev": 60, "test": 30}.items()
    }
    expected = {row["capture"]: np.load(tmp_path / row["path"])[0].mean() / 255 for row in rows[-30:]}
    network = save_map_network(tmp_path / "protocol-1.onnx", [[1, 0, 0]]) | {"live": 0, "activation": "none"}
    for name in ("protocol-1.onnx", "{fold}.onnx"):
        method = Method(features=[network | {"name": "onnx-cnn", "path": tmp_path / name}], frames=1)
        report = evaluate_oulu_npu(folder / "oulu", method, protocols=[1], controls="{" in name, **options)
        assert {row[0]: row[1] for row in report.scores[1].rows} == pytest.approx(expected, abs=1e-5)
        assert report.facts["Score"] == "the own score of onnx-cnn; nothing was fitted"
    assert "would need networks of their own" in report.notes[1]


def test_the_scores_command(shared, tmp_path):
    for subset in ("dev", "test"):
        shutil.copy(shared / f"data/oulu-scores/quality_{subset}.txt", tmp_path / f"{subset}.txt")
    figures = json.loads(manual.run(SCORES, tmp_path).stdout)
    assert figures["acer"] == pytest.approx((figures["apcer"] + figures["bpcer"]) / 2)
    assert figures["acer_std"] > 0
    with pytest.raises(InputError, match="--dev takes the scores of users 21 to 35"):
        evaluate_scores(tmp_path / "test.txt", tmp_path / "dev.txt", oulu_protocol=1)


def test_cached_scores_are_those_of_the_exported_file(printed, folder, tmp_path):
    notes = []
    runner = Runner(folder / "oulu-report/cache", progress=True, notify=notes.append)
    options = {"protocols": [1], "eyes": True, "controls": False}
    report = evaluate_oulu_npu(folder / "oulu", BASELINE, runner=runner, extras=Extras(models=tmp_path), **options)
    assert "150 of 150 files are in the cache already." in notes
    model = Pipeline.load(tmp_path / "protocol-1.onnx")
    assert report.figures["model_sha256"] == model.sha256
    rows = list(csv.DictReader(scores_in(folder / "oulu-report")["protocol-1-test-frames.csv"].splitlines()))
    assert len(rows) == 60
    for row in rows:
        path, number = folder / "oulu/Test_files" / f"{row['name']}.avi", int(row["frame"])
        frame, eyes = dict(sample_frames(path, None))[number], read_eyes(path.with_suffix(".txt"))[number]
        assert model.check(frame, points=eyes).score == pytest.approx(float(row["score"]), abs=1e-6)
    assert evaluate_oulu_npu(folder / "oulu", Method(model), **options).figures["acer"] == report.figures["acer"]


def heed_ctrl_c():
    """A shell starts its background jobs with it ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_killed_and_resumed_it_gives_the_same_scores(printed, folder, tmp_path):
    command = EVALUATE.replace("oulu-report", str(tmp_path)).replace("all", "2")
    arguments = [sys.executable, "-m", "facepad._cli", *command.split()[1:]]
    entries, rng = [], random.Random(0)
    for sent, status in ((signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)):
        with subprocess.Popen(arguments, cwd=folder, stderr=subprocess.DEVNULL, preexec_fn=heed_ctrl_c) as process:
            wanted = len(entries) + rng.randrange(30, 60)
            while len(entries := list(tmp_path.glob("cache/*/[!.]*.npz"))) < wanted and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(sent)
        assert process.returncode == status
    assert entries and not (tmp_path / "report.json").exists()
    entries[0].write_bytes(entries[0].read_bytes()[:100])
    kept = entries[1].stat().st_mtime_ns
    assert "files are in the cache already" in manual.run(command, folder).stderr
    assert entries[1].stat().st_mtime_ns == kept
    assert scores_in(tmp_path) == scores_in(folder / "oulu-report", "protocol-2-*")


def test_dask_gives_the_same_scores(printed, folder, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        runner = Runner(scheduler=cluster.scheduler_address)
        evaluate_oulu_npu(folder / "oulu", BASELINE, protocols=[4], eyes=True, runner=runner).write(tmp_path)
        assert cluster.scheduler.n_tasks >= 90  # one for each video
    assert scores_in(tmp_path) == scores_in(folder / "oulu-report", "protocol-4-*")


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder / "oulu", tmp_path / "copy")


def test_a_faulty_copy_is_named_and_evaluated(copy, small):
    (copy / "Test_files/1_3_36_2.avi").unlink()
    (copy / "Test_files/1_3_36_3.avi").write_bytes(b"RIFF")
    (copy / "Test_files/1_3_36_1.txt").unlink()
    (copy / "Test_files/2_3_36_1.txt").write_text("0,0,0,0,0\r\n1,0,0,0,0\r\n")
    (copy / "Dev_files").rename(copy / "inner")
    (copy / "dev_files").mkdir()
    (copy / "inner").rename(copy / "dev_files/Dev_files")
    listed = copy / "Protocols/Protocol_1/Test.txt"
    listed.write_bytes(listed.read_bytes().replace(b"\n", b"\r\n"))
    notes = []
    runner = Runner(notify=notes.append)
    report = evaluate_oulu_npu(copy, Method(small, frames=1), protocols=[1], eyes=True, runner=runner)
    assert "lacks 1 of the 120 videos (1_3_36_2)" in notes[1] and "lacks 1 eye files (1_3_36_1)" in notes[2]
    assert (report.unreadable, report.figures["total"], report.figures["no_score"]) == (2, 30, 3)
    assert [row[0] for row in report.tables[-1].rows] == ["1_3_36_2", "1_3_36_3", "2_3_36_1"]


def test_without_lists_the_rule_is_used(copy, small):
    shutil.rmtree(copy / "Protocols")
    report = evaluate_oulu_npu(copy, Method(small, frames=1), protocols=[4], runner=Runner(notify=id))
    assert "the rule that gives the official lists" in report.notes[1]
    assert [fold["total"] for fold in report.figures["folds"]] == [60] * 6


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("+1,1_3_01_1\n-1,1_3_36_2\n", "subject '1' is in both the training and the test set of protocol-1"),
        ("+1,1_3_36_1\n", "no attacks in this copy's test set of protocol-1"),
    ],
)
def test_a_misleading_list_is_refused(copy, lines, message):
    (copy / "Protocols/Protocol_1/Test.txt").write_text(lines)
    with pytest.raises(InputError, match=message):
        evaluate_oulu_npu(copy, BASELINE, protocols=[1])


def test_another_folder_is_neither_read_nor_overwritten(tmp_path):
    (tmp_path / "Train_files").mkdir()
    with pytest.raises(InputError, match="has no videos such as"):
        evaluate_oulu_npu(tmp_path)
    with pytest.raises(InputError, match="may hold real videos"):
        simulate_oulu_npu(tmp_path)
