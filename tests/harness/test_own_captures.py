"""Training, calibration and evaluation on a user's captures, by the manual's own commands."""

import base64
import contextlib
import csv
import json
import re
import shutil

import numpy as np
import pytest

from facepad import Pipeline
from facepad._frames.pictures import read_picture
from facepad._graph.model_file import with_thresholds
from facepad._runtime.inputs import frame_inputs, settings
from facepad.errors import InputError
from facepad.evaluation import Extras, Method, evaluate_device, evaluate_pad, evaluate_scores
from facepad.evaluation.pack import PackWriter
from facepad.plugin import Thresholds
from harness import manual


@pytest.fixture(scope="module")
def folder(captures, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    (folder / "captures").symlink_to(captures)
    (folder / "recipe.toml").write_text(*manual.blocks("training.md", "toml"))
    return folder


@pytest.fixture(scope="module")
def printed(folder):
    """By each command's last word."""
    commands = manual.commands("training.md") + [c for c in manual.commands("evaluation.md") if " pad " in c]
    return {command.split()[-1]: manual.run(command, folder) for command in commands}


def stills(captures, kind):
    return sorted((captures / kind).rglob("*.png"))


def test_the_trained_model_builds_on_the_built_in_one(printed, folder, captures, pipeline):
    features = [stage["name"] for stage in pipeline.manifest.stages if stage["kind"] == "feature"]
    model = Pipeline.load(folder / "trained.onnx")
    assert [stage["name"] for stage in model.manifest.stages][1:-1] == [*features, "adapter"]
    assert "Starting model" in printed["trained.onnx"].stdout
    assert model.manifest.thresholds["live"] == pipeline.manifest.thresholds["live"]
    for path in stills(captures, "live") + stills(captures, "print"):
        assert model.check(path).score == pytest.approx(pipeline.check(path).score, abs=0.2)


def test_a_model_from_scratch_separates_its_classes(printed, folder, captures):
    model = Pipeline.load(folder / "scratch.onnx")
    assert [stage["name"] for stage in model.manifest.stages][1:3] == ["color-lbp", "softmax"]
    live, prints = ([model.check(path).score for path in stills(captures, kind)] for kind in ("live", "print"))
    assert min(live) > max(score for score in prints if score is not None)


def test_a_recipe_trains_on_live_captures_alone(printed, folder):
    manifest = Pipeline.load(folder / "simulated.onnx").manifest
    assert manifest.stages[-1]["options"] == {"kernel": "rbf", "c": 10}
    assert manifest.training["attack_files"] == 0 and manifest.training["simulated_files"] >= 16
    assert "simulated attacks" in manifest.thresholds["method"] and manifest.thresholds["live"] >= 0.5


def test_calibration_changes_only_the_thresholds(printed, folder, captures):
    before, after = (Pipeline.load(folder / f"{name}.onnx") for name in ("scratch", "calibrated"))
    assert "that takes 299 files" in printed["calibrated.onnx"].stderr
    assert "too few" in after.manifest.thresholds["method"]
    assert after.manifest.thresholds["live"] != before.manifest.thresholds["live"]
    assert after.manifest.matcher == before.manifest.matcher
    for path in captures.rglob("*.png"):
        result = after.check(path, ignore_quality=True)
        assert result.score == before.check(path).score
        assert (result.verdict == "live") == ("live" in path.parts)


def test_the_report_has_the_models_own_scores_and_verdicts(printed, folder, captures, pipeline):
    def rows(name):
        return list(csv.DictReader((folder / "report/scores" / name).read_text().splitlines()))

    assert len(rows("test.csv")) == len(rows("verdicts.csv")) == 24
    for scored, judged in zip(rows("test.csv"), rows("verdicts.csv"), strict=True):
        path = captures / scored["name"]
        if path.suffix == ".png":
            result = pipeline.check(path)
            assert scored["score"] == str(result.score or "nan")
        else:
            result = pipeline.check_video(path)
            assert 0 <= float(judged["elapsed_ms"]) <= 39 / 30 * 1000 + 1e-6
        assert judged["verdict"] == result.verdict
    figures = json.loads((folder / "report/report.json").read_text())
    assert figures["threshold"] == pipeline.manifest.thresholds["live"]
    assert list(figures["by"]["subject"]) == ["ana", "ben", "cy", "di"]
    assert sum(kind["total"] for kind in figures["sessions"]["kinds"].values()) == 3
    assert figures["sessions"]["kinds"]["live"]["live"] == 1
    page = (folder / "report/report.html").read_text()
    assert pipeline.sha256 in page and "image/jpeg" not in page


def test_folds_print_only_json(printed):
    figures = json.loads(printed["--json"].stdout)
    assert figures["total"] == 24 and len(figures["folds"]) == 3
    assert figures["acer"] == pytest.approx(np.mean([fold["acer"] for fold in figures["folds"]]))


def test_the_manuals_scripts_run(folder, capsys):
    with contextlib.chdir(folder):
        for page in ("training.md", "evaluation.md"):
            exec(*manual.blocks(page, "python"), {})
    assert 0 <= float(capsys.readouterr().out) < 0.5


def test_bad_files_and_one_class_still_give_a_report(captures, pipeline, tmp_path):
    (tmp_path / "empty.jpg").touch()
    names = ["empty.jpg", "gone.mp4", *stills(captures, "live")[:4]]
    (tmp_path / "manifest.csv").write_text("path,label\n" + "".join(f"{name},live\n" for name in names))
    rejects_all = Pipeline(with_thresholds(pipeline.content, Thresholds(1, 1, "")))
    report = evaluate_pad(tmp_path, Method(rejects_all), extras=Extras(pictures=True))
    figures = report.to_dict()
    assert (figures["unreadable"], figures["total"], figures["apcer"]) == (2, 6, None)
    assert figures["sessions"]["bpnrr"] == 1
    assert len(report.pictures) == 4 and report.to_html().count("data:image/jpeg") == 4
    assert "These are errors, not typical captures: the worst 4. None is left out." in report.to_html()


def test_pictures_say_how_many_errors_are_left_out(captures, small, monkeypatch):
    monkeypatch.setattr("facepad.evaluation.pad.errors._MAX_PICTURES", 3)
    rejects_all = Method(Pipeline(with_thresholds(small.content, Thresholds(1, 1, ""))), frames=1)
    report = evaluate_pad(captures / "live", rejects_all, verdicts=False, extras=Extras(pictures=True))
    assert (len(report.figures["errors"]), len(report.pictures)) == (
        8,
        3,
    ) and "Another 5 are" in report.about_pictures


def test_the_report_gives_and_marks_both_thresholds_and_its_scores_give_it_again(printed, folder, pipeline):
    page, first = (folder / "report/report.html").read_text(), json.loads((folder / "report/report.json").read_text())
    charts = [base64.b64decode(chart).decode() for chart in re.findall(r'svg\+xml;base64,([^"]*)', page)]
    for words, name in (("live above", "live"), ("attack below", "attack")):
        label = f"{words} {pipeline.manifest.thresholds[name]:.4g}"
        assert [label in text for text in (page, *charts)] == [True] * 4
    assert "captures (8 live and 16 attack files of 4 subjects)" in page and "Dev EER" not in page
    again = evaluate_scores(folder / "report", by=["subject"]).to_dict()
    assert (again["folds"], again["by"]) == (first["folds"], first["by"])


def test_the_adapter_is_fitted_when_it_is_named(captures):
    method = Method(recipe="small", classifier="adapter", frames=1)
    assert "(adapter) fitted" in evaluate_pad(captures, method, folds=2).facts["Score"]


def run_pack(pack):
    """As the manual describes it, using nothing of facepad's."""
    import onnxruntime

    opening, header, *lines = (line.split("\t") for line in (pack / "steps.tsv").read_text().splitlines())
    results, models, state = [["facepad-results", "1", opening[2], "a test"], ["step"]], {}, None
    sets = {path.stem: path.read_bytes() for path in pack.glob("templates/*.bin")}
    for step in (dict(zip(header, line, strict=True)) for line in lines):
        model = models[step["model"]] = models.get(step["model"]) or onnxruntime.InferenceSession(pack / step["model"])
        size = int(model.get_modelmeta().custom_metadata_map["facepad.template_bytes"])
        types = {"layout": np.int32, "settings": float, "timestamp_ms": float, "given_points": np.float32}
        feed = {name: np.array([] if step[name] == "-" else step[name].split(","), types[name]) for name in types}
        feed |= {f"plane{index}": np.fromfile(pack / step["frame"], np.uint8) for index in range(3)}
        feed["given_points"] = feed["given_points"].reshape(-1, 2)
        feed["state"] = state if step["continues"] == "1" else np.zeros(0)
        rows = np.frombuffer(sets.get(step["templates"], b""), np.uint8)
        feed["templates"] = rows.reshape((-1, size) if rows.size else (0, 0))
        out = dict(zip((output.name for output in model.get_outputs()), model.run(None, feed), strict=True))
        state = out["next_state"]
        if step["enroll_into"] != "-":
            sets[step["enroll_into"]] = sets.get(step["enroll_into"], b"") + (out["template"].tobytes() or bytes(size))
        scalars = (out[name] for name in ("verdict", "reason", "score", "face_found", "final", "matched"))
        results.append(
            [step["step"], *scalars, ",".join(map(str, out["similarities"])) or "-", out["template"].size, 7]
        )
    return "".join("\t".join(map(str, row)) + "\n" for row in results)


@pytest.fixture(scope="module")
def packed(folder):
    """The desktop's figures."""
    write, *_, read = (c for c in manual.commands("on-device-evaluation.md") if c.startswith("facepad evaluate"))
    figures = json.loads(manual.run(f"{write} --json", folder).stdout)
    (folder / "results.tsv").write_text(run_pack(folder / "pack"))
    manual.run(read, folder)
    return figures


def test_a_pack_gives_the_desktops_report(packed, folder):
    figures = json.loads((folder / "device-report/report.json").read_text())
    for name in ("apcer", "bpcer", "eer", "no_score", "intervals", "stills", "sessions"):
        assert figures[name] == packed[name]
    assert figures["per_frame"]["acer"] == packed["per_frame"]["acer"]
    assert figures["device"]["largest_score_difference"] < 1e-6
    assert (figures["device"]["changed_cells"], figures["device"]["latency_ms"]["device"]["median"]) == (0, 7)


def test_a_device_that_differs_is_shown(packed, folder, tmp_path):
    opening, header, *lines = (line.split("\t") for line in (folder / "results.tsv").read_text().splitlines())
    lines = [opening, header, *([line[0], "1", "1", "1.0", "1", "1", *line[6:]] for line in lines)]
    (tmp_path / "results.tsv").write_text("".join("\t".join(line) + "\r\n" for line in lines))
    figures = evaluate_device(folder / "pack", tmp_path / "results.tsv").figures
    assert (figures["apcer"], figures["bpcer"], figures["sessions"]["apcer"]) == (1, 0, 1)
    assert figures["device"]["other_verdicts"] > 0 and figures["device"]["changed_cells"] > 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: text.rindex("\n", 0, -1) + 1], "run the pack to its end"),
        (lambda text: text[:-9], "not what a device writes"),
        (lambda text: text.replace("\t1\t", "\t2\t", 1), "has format 2"),
        (lambda text: text.replace("\t1\t", "\t1\t0", 1), "another pack"),
    ],
)
def test_wrong_results_are_refused(packed, folder, tmp_path, change, message):
    (tmp_path / "results.tsv").write_text(change((folder / "results.tsv").read_text()))
    with pytest.raises(InputError, match=message):
        evaluate_device(folder / "pack", tmp_path / "results.tsv")


def test_an_unfinished_pack_is_refused(packed, folder, tmp_path):
    shutil.copy(folder / "pack/desktop.tsv", tmp_path)
    with pytest.raises(InputError, match="not a finished pack"):
        evaluate_device(tmp_path, folder / "results.tsv")


def test_a_pack_enrols_and_compares(pipeline, captures, tmp_path):
    ana, ben = (read_picture(captures / "live" / name / "1.png") for name in ("ana", "ben"))
    writer = PackWriter(tmp_path)
    writer.use(pipeline)
    writer.add_templates("gallery", [pipeline.check(ana, enroll=True).template])
    writer.run(frame_inputs(ben) | {"settings": settings(enroll=1)}, enroll_into="gallery")
    writer.run(frame_inputs(ben), templates="gallery")
    writer.finish("none", None)
    similarities = [float(number) for number in run_pack(tmp_path).splitlines()[-1].split("\t")[7].split(",")]
    assert similarities == pytest.approx(writer.results[-1].similarities)
    assert similarities[1] > similarities[0]
