"""The cached built-in model never outlives its sources, or damage."""

import pytest

import facepad
from facepad._runtime import built_in
from facepad_plugins.mediapipe_face import MediapipeFace


def test_any_source_at_any_depth_names_another_model(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(built_in, "_PACKAGES", ["sources"])

    def fingerprint_after_writing(name, text=""):
        (path := tmp_path / "sources" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return built_in._fingerprint()

    changes = [("__init__.py", ""), ("a/b/c/deep.py", ""), ("a/b/c/deep.py", "x = 1"), ("a/head.safetensors", "")]
    fingerprints = [fingerprint_after_writing(*change) for change in changes]
    assert len(set(fingerprints)) == len(changes)
    assert fingerprint_after_writing("a/__pycache__/deep.pyc") == fingerprints[-1]


@pytest.mark.parametrize("suffix", [".onnx", ".ort"])
def test_a_damaged_model_or_optimised_copy_is_built_again(tmp_path, monkeypatch, suffix):
    content, copy = built_in.built_in_model("small")
    for weights in MediapipeFace.weights:
        (tmp_path / weights.file_name).write_bytes(weights.read())
    monkeypatch.setenv("FACEPAD_WEIGHTS", str(tmp_path))
    monkeypatch.setenv("FACEPAD_CACHE", str(tmp_path))
    path = tmp_path / "models" / f"small-{built_in._fingerprint()}.onnx"
    path.parent.mkdir()
    path.write_bytes(content)
    path.with_suffix(".ort").write_bytes(copy.read_bytes())
    damaged = path.with_suffix(suffix)
    damaged.write_bytes(bytes(1000) + damaged.read_bytes()[1000:])

    assert facepad.Pipeline.load(recipe="small").content == content
    assert built_in.checksum_ok(damaged.read_bytes())
