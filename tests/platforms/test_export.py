"""`facepad export`, which needs no tool beyond Python."""

import hashlib
import json

import onnx
import pytest

from facepad import FacepadError, Frame, Gallery, Pipeline
from facepad._graph.ops.compose import all_nodes
from facepad_export.folder import export_folder
from facepad_export.self_test import portrait
from facepad_export.targets import Target
from facepad_export.web_files import _download
from harness import manual
from platforms.material import altered, flipped

NUMPY_PLUGIN = """
from facepad.plugin import NumpyFeature, Region, hookimpl

class Means(NumpyFeature):
    def crop(self, frame, face):
        return frame.crop(Region.around(face.box), 8)

    def reference(self, crop):
        return crop.mean((0, 2, 3))

@hookimpl
def facepad_stages(register):
    register("means", Means, api_version=1)
"""


def enrolled(path, pipeline, *names):
    gallery, template = Gallery(path, pipeline), pipeline.check(Frame.from_rgb(portrait()), enroll=True).template
    for name in names:
        gallery.add(name, [template])
    return gallery, template


def test_the_manuals_commands_write_the_unchanged_model_and_the_gallery(pipeline, default_pipeline, tmp_path):
    pipeline.save(tmp_path / "model.onnx")
    _, template = enrolled(tmp_path / "people.db", pipeline, "=Zoë, <b>", "-")
    *_, said = (manual.run(command, tmp_path).stdout for command in manual.commands("export.md"))
    assert "not encrypted" in said

    page = (manual.DOCS / "export.md").read_text()
    assert all(f"`{path.name}`" in page for path in (tmp_path / "other").iterdir())
    for name, model in ("phone", default_pipeline), ("small", pipeline), ("other", pipeline):
        assert (tmp_path / name / "model.onnx").read_bytes() == model.content
        manifest = json.loads((tmp_path / name / "manifest.json").read_text())
        assert manifest["sha256"] == hashlib.sha256(model.content).hexdigest()
    rows = [line.split("\t") for line in (tmp_path / "other/gallery.tsv").read_text("utf-8").splitlines()[2:]]
    assert sorted(name for name, _, _ in rows) == ["-", "=Zoë, <b>"]
    offset, length = map(int, rows[0][2].split(","))
    assert (tmp_path / "other/gallery.bin").read_bytes()[offset : offset + length] == template[-length:]


def test_the_notice_names_every_weights_file(exported, pipeline):
    notice = (exported / "NOTICE.txt").read_text()
    weights = [file for stage in pipeline.manifest.stages for file in stage["weights"]]
    assert weights and all(
        f"{file['file']}: {file['origin']}; licence: {file['licence']}" in notice for file in weights
    )
    assert "Apache License" in (exported / "LICENSE.txt").read_text()


def test_the_operator_list_is_what_onnx_runtimes_own_tool_reads(exported):
    from onnxruntime.tools.reduced_build_config_parser import parse_config

    required, _ = parse_config(str(exported / "operators.config"))
    used = {node.op_type for node in all_nodes(onnx.load(exported / "model.onnx").graph)}
    assert required == {"ai.onnx": {17: used}} and {"If", "Conv"} <= used


def test_an_operator_that_is_not_portable_names_its_stage_and_nothing_is_written(pipeline, tmp_path):
    def add_noise(model):
        model.graph.node.append(onnx.helper.make_node("RandomUniform", [], ["noise"], "[feature grain]0", shape=[1]))

    with pytest.raises(FacepadError, match="the feature 'grain' uses RandomUniform"):
        export_folder(Pipeline(altered(pipeline.content, add_noise)), Target.ONNX, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_numpy_feature_is_refused_by_name_with_the_way_to_port_it(cli, tmp_path):
    (tmp_path / "means.py").write_text(NUMPY_PLUGIN)
    (about := tmp_path / "means-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: means\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[facepad]\nmeans = means\n")
    arguments = "export", "--target", "android", "--feature", "means", "-o", tmp_path / "out"
    said = cli(*arguments, status=1, env={"PYTHONPATH": tmp_path}).stderr
    assert "feature 'means'" in said and "written in NumPy" in said and "To port it" in said
    assert not (tmp_path / "out").exists()


def test_a_recipe_with_no_matcher_is_built_and_exported(tmp_path):
    (tmp_path / "plain.toml").write_text('matcher = "none"\n')
    said = json.loads(manual.run("facepad export --target ONNX --recipe plain.toml -o out --json", tmp_path).stdout)
    assert said["files"] == {path.name: path.stat().st_size for path in (tmp_path / "out").iterdir()}
    assert Pipeline.load(tmp_path / "out/model.onnx").manifest.matcher is None
    assert "own template" not in (tmp_path / "out/self-test.tsv").read_text()


def test_an_earlier_exports_templates_do_not_stay(pipeline, tmp_path):
    gallery, _ = enrolled(tmp_path / "people.db", pipeline, "Kim")
    export_folder(pipeline, Target.ANDROID, tmp_path / "out", gallery.path)
    export_folder(pipeline, Target.ANDROID, tmp_path / "out")
    assert not list((tmp_path / "out").glob("gallery*"))

    gallery.remove("Kim")
    with pytest.raises(FacepadError, match="is empty"):
        export_folder(pipeline, Target.ANDROID, tmp_path / "out", gallery.path)


def test_a_users_own_file_is_not_overwritten(pipeline, tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    with pytest.raises(FacepadError, match=r"manifest\.json that no export wrote"):
        export_folder(pipeline, Target.ONNX, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_damaged_model_is_named(cli, pipeline, tmp_path):
    (tmp_path / "bad.onnx").write_bytes(flipped(pipeline.content))
    said = cli("export", "--target", "onnx", "--model", tmp_path / "bad.onnx", "-o", tmp_path / "out", status=1).stderr
    assert "bad.onnx: it is damaged" in said


def test_the_web_target_without_npm_says_what_to_install(pipeline, monkeypatch, tmp_path):
    monkeypatch.setenv("FACEPAD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    _download.cache_clear()
    with pytest.raises(FacepadError, match=r"install Node\.js"):
        export_folder(pipeline, Target.WEB, tmp_path / "out")
    assert not (tmp_path / "out").exists()
