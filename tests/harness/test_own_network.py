"""The tutorial's commands. Networks that are written directly in ONNX stand in for PyTorch's."""

import csv
import json
import re

import numpy as np
import pytest
from PIL import Image
from scipy.special import expit

from core.test_onnx_cnn import save_map_network
from facepad.errors import InputError
from facepad.evaluation import Method, Runner, evaluate_cross, write_crops
from facepad.plugin import Registry
from harness import manual
from harness.stages import Colours, Middle
from platforms.hosts import java_runner

CROPS, EVALUATE, DEVICE = manual.commands("own-network.md")


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def weights_for(fold):
    return np.random.default_rng(list(fold.encode())).normal(0, 4, (1, 3))


@pytest.fixture(scope="module")
def folder(captures, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "captures").symlink_to(captures)
    manual.run(f"{CROPS} --frames 2", folder)
    (folder / "nets").mkdir()
    for fold in {row["fold"] for row in rows_of(folder / "crops/manifest.csv")}:
        save_map_network(folder / f"nets/{fold}.onnx", weights_for(fold), (64, 64))
    return folder


@pytest.fixture(scope="module")
def figures(folder):
    return json.loads(manual.run(f"{EVALUATE} --frames 2 --no-verdicts --json", folder).stdout)


def test_the_manifest_has_the_labels_and_keeps_people_apart(folder):
    rows = rows_of(folder / "crops/manifest.csv")
    for row in rows:
        kind, subject, _ = row["capture"].split("/")
        assert (row["attack_type"] or row["label"], row["subject"], row["data_set"]) == (kind, subject, "captures")
    places = {(row["fold"], row["subject"], row["subset"]) for row in rows}
    assert len(places) == 3 * 4 and len({(fold, subset) for fold, _, subset in places}) == 3 * 3
    assert sorted(subject for _, subject, subset in places if subset == "test") == ["ana", "ben", "cy", "di"]


def test_each_folds_network_gives_the_score_that_it_gave_on_the_crops(folder, figures):
    expected = {
        (f"{row['fold']}-{row['subset']}-frames", row["capture"], row["frame"]): expit(
            np.tensordot(weights_for(row["fold"]), np.load(folder / "crops" / row["path"]) / 255, 1)
        ).mean()
        for row in rows_of(folder / "crops/manifest.csv")
        if row["subset"] != "train"
    }
    found = {
        (path.stem, row["name"], row["frame"]): float(row["score"])
        for path in folder.glob("report/scores/*-frames.csv")
        for row in rows_of(path)
        if row["frame"]
    }
    assert len(found) > 24 and found == pytest.approx(expected, abs=1e-5)
    assert figures["facts"]["Score"] == "the own score of onnx-cnn; nothing was fitted"
    assert len({fold["model_sha256"] for fold in figures["folds"]}) == 3


def test_java_gives_the_same_scores(folder, figures):
    java_runner("pack", folder / "pack", folder / "results.tsv")
    device = json.loads(manual.run(f"{DEVICE} --json", folder).stdout)["device"]
    assert device["largest_score_difference"] < 1e-4 and device["scored_on_one_side_only"] == 0


@pytest.mark.parametrize("other", ["--folds 2", "--folds 3 --seed 1"])
def test_a_network_is_never_tested_in_other_folds(folder, other):
    with pytest.raises(InputError, match=r"There is no nets/fold-.*for the same data, folds and seed"):
        manual.run(EVALUATE.replace("--folds 3", other), folder)


@pytest.fixture(scope="module")
def quick():
    registry = Registry()
    registry.add("middle", Middle)
    registry.add("colours", Colours)
    return {"detector": "middle", "registry": registry, "frames": 1}


def test_crops_across_data_sets_have_the_evaluations_folds(captures, quick, tmp_path):
    write_crops(captures, tmp_path, leave_out="subject", **quick)
    rows = rows_of(tmp_path / "manifest.csv")
    network = save_map_network(tmp_path / "ben.onnx", [[1, 0, 0]]) | {
        "name": "onnx-cnn",
        "path": tmp_path / "{fold}.onnx",
    }
    report = evaluate_cross(captures, Method(features=[network], **quick), leave_out="subject", test=["ben"])
    assert report.facts["Score"] == "softmax, fitted on the training files on top of onnx-cnn"
    for subset, table in zip(("dev", "test"), report.scores, strict=False):
        listed = [row["capture"] for row in rows if (row["fold"], row["subset"]) == ("ben", subset)]
        assert [row[0] for row in table.rows] == listed != []


def test_pictures_are_the_arrays_rounded(captures, quick, tmp_path):
    for name in ("npy", "png"):
        counts = write_crops(captures / "live", tmp_path / name, size=(12, 8), folds=1, png=name == "png", **quick)
        assert (counts["frames"], counts["live_files"]) == (8, 8)
    for array, picture in zip(*(rows_of(tmp_path / name / "manifest.csv") for name in ("npy", "png")), strict=True):
        exact = np.load(tmp_path / "npy" / array["path"]).transpose(1, 2, 0)
        assert exact.shape == (8, 12, 3) and array["subset"] == "train"
        assert np.asarray(Image.open(tmp_path / "png" / picture["path"])) == pytest.approx(exact, abs=0.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 2, "leave_out": "subject"}, "only one of"),
        ({"size": 0}, "sides of 1 to 2048"),
        ({"feature": "colours", "size": 8}, "a crop of its own"),
        ({"feature": "colours", "png": True}, "(48,), which is not one picture"),
    ],
)
def test_unclear_options_are_refused(captures, quick, tmp_path, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        write_crops(captures, tmp_path, runner=Runner(notify=id), **options, **quick)


def test_a_users_manifest_is_not_overwritten(tmp_path):
    (tmp_path / "manifest.csv").write_text("path,label\n1.jpg,live\n")
    with pytest.raises(InputError, match="would be lost"):
        write_crops(tmp_path, tmp_path)
