"""UHDB11's protocol, the simulated set, and the figures of matching."""

import csv
import itertools
import json
import random

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.decomposition import KernelPCA
from sklearn.metrics import roc_auc_score, roc_curve, top_k_accuracy_score
from sklearn.metrics.pairwise import cosine_similarity

from facepad._data.items import read_items
from facepad.errors import InputError
from facepad.evaluation import evaluate_device, evaluate_matching, write_uhdb11_manifest
from facepad.evaluation.matching import scores
from facepad.evaluation.matching.report import matching_report
from facepad.evaluation.matching.study import Label, MatchingStudy, Normalization, Trials
from facepad.evaluation.matching.uhdb11 import RULES, split
from facepad.evaluation.protocols.uhdb11.manifest import LIGHTS, POSES, Key, read_manifest
from harness import manual

from .test_scans import mutated

COMPLETE = [Key(str(subject), *capture) for subject in range(23) for capture in itertools.product(LIGHTS, POSES)]


def counts(captures):
    return {number: tuple(map(len, split(captures, number))) for number in RULES}


def test_the_rules_give_the_papers_counts():
    paper = {1: (23, 1602), 2: (138, 1487), 3: (23, 115), 4: (23, 250), 5: (23, 382), 6: (23, 814)}
    assert {number: rule.paper[:2] for number, rule in RULES.items()} == paper
    assert [probes for _, probes in counts(COMPLETE).values()] == [1633, 1518, 115, 253, 414, 828]
    # One way to lose 31 captures. Experiment 5 has lost them all, and still has one probe more than the paper.
    lost = {Key(str(subject), light, 2) for light, count in {3: 3, 4: 14, 2: 14}.items() for subject in range(count)}
    assert len(lost) == 31
    assert counts([key for key in COMPLETE if key not in lost]) == paper | {5: (23, 383)}


def figures_of(matrix, truth, normalization=Normalization.NONE):
    gallery = [Label(f"g{number}", str(number)) for number in range(matrix.shape[1])]
    probes = [Label(f"p{number}", str(subject)) for number, subject in enumerate(truth)]
    rows = [[] if np.isnan(row).all() else row.tolist() for row in matrix]
    study = MatchingStudy("", {}, [], normalization, 2.0, [Trials("all", gallery, probes, rows, [])])
    return matching_report(study).figures["experiments"]["all"]


@pytest.mark.parametrize("normalization", [Normalization.NONE, Normalization.Z])
def test_figures_agree_with_scikit_learn(normalization):
    rng = np.random.default_rng(0)
    truth = rng.integers(20, size=400)
    raw = rng.normal(size=(400, 20)) + (is_mate := np.eye(20, dtype=bool)[truth]) * 2.5
    figures = figures_of(raw, truth, normalization)
    matrix = zscore(raw, axis=1) if normalization == "z" else raw
    false_accepts, verified, _ = roc_curve(is_mate.ravel(), matrix.ravel(), drop_intermediate=False)
    for rate in (0.001, 0.01):
        assert figures[f"vr_at_{rate}"] == pytest.approx(verified[false_accepts <= rate].max())
    assert figures["auc"] == pytest.approx(roc_auc_score(is_mate.ravel(), matrix.ravel()))
    assert figures["eer"] == pytest.approx(false_accepts[abs(false_accepts + verified - 1).argmin()], abs=0.002)
    assert figures["cmc"] == pytest.approx([top_k_accuracy_score(truth, matrix, k=k) for k in range(1, 11)])
    assert figures["far_at_threshold"] == pytest.approx(np.mean(raw[~is_mate] > 2))


def test_no_score_and_ties_count_against_and_strangers_make_an_open_set():
    matrix = np.array([[5, 1], [np.nan, np.nan], [3, 3], [0, 3.5], [4, 0]])
    figures = figures_of(matrix, [0, 0, 0, 1, 7])
    assert (figures["rank_1"], figures["no_score"], figures["vr_at_threshold"]) == (0.5, 1, 0.75)
    assert (figures["strangers"], figures["dir_at_0.01"], figures["far_at_threshold"]) == (1, 0.25, 0.4)


def test_mds_agrees_with_kernel_pca():
    gallery, probes = np.random.default_rng(0).normal(size=(2, 8, 30))
    space = KernelPCA(kernel="precomputed", n_components=7).fit(gallery @ gallery.T)
    expected = cosine_similarity(space.transform(probes @ gallery.T), space.transform(gallery @ gallery.T))
    assert scores.mds_normalized(probes @ gallery.T, gallery @ gallery.T) == pytest.approx(expected, abs=1e-6)


@pytest.fixture(scope="module")
def simulated(tmp_path_factory, open3d):
    """The folder in which the manual's commands have run."""
    folder = tmp_path_factory.mktemp("uhdb11")
    for name, pose in {"gallery": 5, "probes": 8}.items():
        rows = [f"{subject},sim/s0{subject}/light3_pose0{pose}.jpg" for subject in (1, 2)]
        (folder / f"{name}.csv").write_text("\n".join(["subject,path", *rows]))
    for command in manual.commands("uhdb11.md"):
        manual.run(command, folder)
    return folder


def test_the_manuals_commands(simulated):
    report = json.loads((simulated / "report" / "report.json").read_text())
    assert report["title"].startswith("Simulated") and "not UHDB11's" in report["notes"][0]
    found = report["experiments"]
    assert [(each["gallery"], each["probes"]) for each in found.values()] == [
        (3, 213), (18, 198), (3, 15), (3, 33), (3, 54), (3, 108)
    ]  # fmt: skip
    assert all(each["rank_1"] > 0.9 for each in found.values()) and found["6"]["paper"]["rank_1"] == 0.838
    assert (simulated / "report" / "report.html").read_text().count("<img") == 3
    with (simulated / "report" / "scores" / "similarities-3.csv").open() as file:
        assert np.shape(list(csv.reader(file))) == (16, 5)

    assert json.loads((simulated / "own-report" / "report.json").read_text())["experiments"]["all"]["rank_1"] == 1

    written, listed = (read_manifest(simulated / name) for name in ("sim/manifest.csv", "uhdb11.csv"))
    for column in ("photo", "mesh", "texture"):
        assert [row.path(column) for row in written.values()] == [row.path(column) for row in listed.values()]


def test_scans_as_probes_with_mds_on_a_device(run, simulated, tmp_path):
    lines = (simulated / "sim" / "manifest.csv").read_text().splitlines()
    (simulated / "sim" / "few.csv").write_text(
        "\n".join(lines[:1] + [x for x in lines if ",3,5," in x or ",5,5," in x])
    )
    options = "--experiment", 3, "--modality", "2d-3d", "--normalization", "mds", "--pack", tmp_path / "pack", "--json"
    [report] = run("evaluate", "uhdb11", simulated / "sim" / "few.csv", *options).lines()
    assert (report["experiments"]["3"]["probes"], report["experiments"]["3"]["rank_1"]) == (3, 1)
    again = evaluate_device(tmp_path / "pack", tmp_path / "pack" / "desktop.tsv").to_dict()
    assert again["experiments"] == report["experiments"] and again["device"]["steps"] == 6


def test_unusable_files_are_named_and_count_against(simulated, tmp_path):
    photo = f"{simulated}/sim/s0{{}}/light3_pose0{{}}.jpg".format
    (tmp_path / "gallery.csv").write_text(f"subject,path\n1,{photo(1, 5)}\n2,{photo(2, 5)}\n3,gone.jpg\n")
    rows = f"1,{photo(1, 5)}", f"01,{photo(1, 4)}", f"3,{photo(3, 4)}", "2,=lost.jpg"
    (tmp_path / "probes.csv").write_text("\n".join(["subject,path", *rows]))
    report = evaluate_matching(tmp_path / "gallery.csv", tmp_path / "probes.csv")
    assert report.unreadable == 2 and report.figures["experiments"]["all"]["rank_1"] == pytest.approx(1 / 3)
    assert "in the gallery: 1" in report.notes[0] and "gone.jpg" in report.notes[-1]


@pytest.mark.parametrize(
    ("patterns", "cause"),
    [
        ({"photo": "{subject}_{pose}.jpg"}, "must have"),
        ({"photo": "{subject}_{light}_{pose}_{day}.jpg"}, "has {day}"),
        ({"photo": "{subject}-{light}-{pose}.jpg"}, "No file fits .* where one is"),
        ({"photo": "{subject}_{pose}_{light}.jpg"}, "would have light 12"),
        ({"photo": "{subject}_{light}_{pose}.*"}, "Both .* fit"),
    ],
)
def test_a_wrong_pattern_is_named(tmp_path, patterns, cause):
    for name in ("7_1_12.JPG", "7_1_12.obj"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=cause):
        write_uhdb11_manifest(tmp_path, tmp_path / "manifest.csv", patterns)


def test_manifests_as_spreadsheets_save_them(tmp_path):
    path = tmp_path / "manifest.csv"
    path.write_text("UHDB11\r\n\r\nSubject;Light;Pose;Photo\r\n007;3,0;05;a\\b.jpg\r\n;;;\r\n", encoding="utf-8-sig")
    assert {key: row.path("photo") for key, row in read_manifest(path).items()} == {("7", 3, 5): tmp_path / "a/b.jpg"}
    for rows, cause in [("a,7,1,x", "light must be"), ("a,1,1,x\nA,1,1,y", "line 2 has the same")]:
        path.write_text(f"subject,light,pose,photo\n{rows}")
        with pytest.raises(InputError, match=cause):
            read_manifest(path)


def test_fuzzed_manifests_are_read_or_named(tmp_path):
    whole, rng = b"subject light pose photo\na 1 2 a.jpg\nb 3 12 b.jpg\n", random.Random(0)
    for _, read in itertools.product(range(150), (read_manifest, read_items)):
        (tmp_path / "manifest.csv").write_bytes(mutated(whole, rng))
        try:
            assert read(tmp_path / "manifest.csv")
        except InputError as error:
            assert "manifest.csv" in str(error)
