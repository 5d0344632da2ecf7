"""The cached built-in model never outlives its sources, or damage."""

import shutil
from pathlib import Path

import pytest

import facepad
from facepad._frames.samples import portrait
from facepad._runtime import built_in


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
def test_a_damaged_model_or_optimised_copy_is_built_again(empty_cache, monkeypatch, suffix):
    content, copy, _ = built_in.built_in_model("small")
    for name, value in empty_cache.items():
        monkeypatch.setenv(name, value)
    models = Path(empty_cache["FACEPAD_CACHE"], "models")
    models.mkdir(parents=True)
    for file in copy.parent.glob(f"small-{built_in._fingerprint()}*"):
        shutil.copy(file, models)
    damaged = (models / copy.name).with_suffix(suffix)
    damaged.write_bytes(bytes(1000) + damaged.read_bytes()[1000:])

    assert facepad.Pipeline.load(recipe="small").content == content
    assert built_in.checksum_ok(damaged.read_bytes())


def test_a_model_file_gets_an_optimised_copy_that_may_be_damaged_or_not_written(tmp_path, monkeypatch):
    def score():
        return facepad.Pipeline.load(model).check(facepad.Frame.from_rgb(portrait())).score

    model = Path(__file__).with_name("model-format-2.onnx")
    monkeypatch.setenv("FACEPAD_CACHE", str(model))
    expected = score()
    monkeypatch.setenv("FACEPAD_CACHE", str(tmp_path))
    assert score() == expected
    [copy] = tmp_path.rglob("*.ort")
    size = copy.stat().st_size
    copy.write_bytes(bytes(1000) + copy.read_bytes()[1000:])
    assert score() == expected and copy.stat().st_size == size and built_in.checksum_ok(copy.read_bytes())
