"""Finding plugins, their options, and the conformance checks on sound and faulty ones."""

import contextlib
import json
import subprocess
import sys
import textwrap
from dataclasses import dataclass

import matching_sface
import numpy as np
import onnx.parser
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import facepad
from facepad._frames.samples import portrait
from facepad._graph.stages.interfaces import KINDS
from facepad.plugin import Choice, Feature, Finding, NumpyFeature, Recipe, Region, Registry, network, op
from facepad.starters.classifier import MyPlugin as Forest
from facepad.starters.detector import MyPlugin as SkinDetector
from facepad.starters.gate import MyPlugin as EvenLight
from facepad.starters.matcher import MyPlugin as ThumbnailMatcher
from facepad.starters.step import MyPlugin as Movement
from facepad.testing import check_plugin, run_checks
from facepad_plugins.mobilefacenet import NETWORK

REGISTRY = Registry()
BUILT_IN = [entry.name for entry in REGISTRY.entries() if entry.kind in KINDS and entry.distribution == "facepad"]
SOUND_PLUGIN = """
    from facepad.plugin import hookimpl
    from facepad.starters.feature import MyPlugin

    @hookimpl
    def facepad_stages(register):
        register({name!r}, MyPlugin, api_version={api})
"""


class Colour(Feature):
    def crop(self, frame, face):
        return frame.crop(Region.around(face.box), 8).reshape(3, -1)

    def describe(self, crop):
        return crop.mean(1)


def variant(base, **methods):
    return type("Variant", (base,), methods)


def registry_with(stage):
    registry = Registry()
    registry.add("mine", stage)
    return registry


def with_custom_operator(self, crop):
    text = """<ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>
        net (float[3] x) => (float[3] y) {y = com.microsoft.Gelu(x)}"""
    return network(onnx.parser.parse_model(text), crop.mean(1))[0]


def minus_the_last_frame(self, crop):
    change, self.previous = crop - getattr(self, "previous", crop), crop
    return change.mean(1)


def install(site, distribution, source, entry=None):
    """As pip would."""
    module = distribution.replace("-", "_")
    (info := site / f"{module}-1.2.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text(f"[facepad]\n{entry or distribution} = {module}\n")
    (site / f"{module}.py").write_text(textwrap.dedent(source))


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_passes(name, request):
    if name in ("minifasnet", "mobilefacenet"):
        request.getfixturevalue("shared")
    if name == "sface":
        matching_sface.fetch()
    check_plugin(name)


@pytest.mark.parametrize(
    "stage",
    [
        variant(NumpyFeature, crop=Colour.crop, reference=lambda self, crop: np.median(crop, 1)),
        variant(
            Colour,
            fit=lambda self, crops, is_live: setattr(self, "typical", crops[is_live].mean(0)),
            describe=lambda self, crop: (crop - self.typical).mean(1),
        ),
    ],
    ids=["in NumPy", "that learns"],
)
def test_other_kinds_of_feature_pass(stage):
    check_plugin("mine", registry_with(stage))


FAULTS = {
    "wrong shape": (variant(Colour, describe=lambda self, crop: crop), "shapes and types", "shape (D,)"),
    "wrong type": (variant(Colour, describe=lambda s, crop: crop[0].astype(np.int32)), "shapes and types", "float32"),
    "NumPy on a tensor": (
        variant(Colour, describe=lambda s, crop: np.ones(3)),
        "shapes and types",
        "Expected a Tensor",
    ),
    "unfinished": (variant(Feature, crop=Colour.crop), "loads", "describe"),
    "NaN": (
        variant(Colour, describe=lambda s, crop: crop.mean(1) / crop.mean()),
        "finite",
        "NaN or infinity on a black",
    ),
    "random graph": (variant(Colour, describe=lambda s, c: op.random_normal_like(c[0])), "repeatable", "run to run"),
    "random build": (variant(Colour, describe=lambda s, c: c[0] * np.random.rand(64)), "repeatable", "build to build"),
    "custom operator": (variant(Colour, describe=with_custom_operator), "portable", "'mine' uses Gelu"),
    "raw bytes": (
        variant(Colour, crop=lambda s, frame, face: frame.planes[0][[[500] * 2] * 3].astype(np.float32)),
        "frame layouts",
        "use only frame.crop",
    ),
    "wrong reference": (variant(Colour, reference=lambda s, crop: crop.max(1)), "Python reference", "differs"),
    "tensor kept on self": (variant(Colour, describe=minus_the_last_frame), "shapes and types", "write a SessionStep"),
    "tensors kept in a list": (
        variant(Colour, describe=lambda s, crop: setattr(s, "history", [crop]) or crop[0]),
        "shapes and types",
        "stores a tensor in self.history",
    ),
    "gate the wrong way round": (
        variant(EvenLight, check=lambda s, *given: {name: ~ok for name, ok in EvenLight.check(s, *given).items()}),
        "makes sense",
        "true must mean that a frame passes",
    ),
    "undeclared reason": (variant(EvenLight, reasons={}), "shapes and types", "list its own in `reasons`"),
    "reason with a comma": (variant(EvenLight, reasons={"a,b": "Text"}), "shapes and types", "lower-case letters"),
    "gate that accepts": (
        variant(EvenLight, check=lambda s, frame, face: {"looks_live": face.confidence > 2}),
        "shapes and types",
        "may not give the reason 'looks_live'",
    ),
    "state that changes shape": (
        variant(Movement, step=lambda s, state, seen: (state | {"change": seen.face.box}, Finding())),
        "shapes and types",
        "as initial_state() declares it",
    ),
    "state that loses a part": (
        variant(Movement, step=lambda s, state, seen: ({"change": seen.score}, Finding())),
        "shapes and types",
        "the same parts",
    ),
    "state that is NaN": (
        variant(Movement, step=lambda s, state, seen: (state | {"change": seen.now_ms / seen.usable_ms}, Finding())),
        "finite",
        "state after frame 1",
    ),
    "step with no finding": (variant(Movement, step=lambda s, state, seen: state), "shapes and types", "a Finding"),
    "inverted classifier": (variant(Forest, score=lambda s, v: 1 - Forest.score(s, v)), "makes sense", "higher score"),
    "distance for a similarity": (
        variant(ThumbnailMatcher, compare=lambda s, *given: 1 - ThumbnailMatcher.compare(s, *given)),
        "makes sense",
        "higher must mean more alike",
    ),
    "boxes as shares": (
        variant(SkinDetector, detect=lambda s, f: (d := SkinDetector.detect(s, f))._replace(boxes=d.boxes / 600)),
        "makes sense",
        "in pixels",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_plugin_fails_with_the_right_message(fault):
    stage, name, message = FAULTS[fault]
    failure = next(check for check in run_checks("mine", registry_with(stage)) if check.name == name)
    assert not failure.passed and message in failure.detail


def test_training_names_a_feature_that_keeps_a_tensor(users_folder):
    registry = registry_with(FAULTS["tensor kept on self"][0])
    with pytest.raises(facepad.FacepadError, match=r"stores a tensor in self\.previous"):
        facepad.train(users_folder / "captures", features=["mine"], registry=registry)


def test_check_plugin_fails_a_test():
    with pytest.raises(AssertionError, match="shapes and types"):
        check_plugin("mine", registry_with(FAULTS["wrong shape"][0]))


def test_broken_and_clashing_plugins_are_listed_and_stop_nothing(cli, tmp_path):
    install(tmp_path, "sound", SOUND_PLUGIN.format(name="sound", api=1))
    install(tmp_path, "broken", "import a_module_that_is_missing")
    install(tmp_path, "quitter", "raise SystemExit(3)")
    install(tmp_path, "future", SOUND_PLUGIN.format(name="future", api=2))
    install(tmp_path, "twin-a", SOUND_PLUGIN.format(name="twin", api=1), "twin")
    install(tmp_path, "twin-b", SOUND_PLUGIN.format(name="twin", api=1), "twin")
    env = {"PYTHONPATH": tmp_path}
    listed = {line["distribution"]: line for line in json.loads(cli("plugins", "list", "--json", env=env).stdout)}
    assert listed["sound"] == {
        "kind": "feature",
        "name": "sound",
        "distribution": "sound",
        "version": "1.2",
        "options": {"side": 64},
        "error": None,
    }
    assert "a_module_that_is_missing" in listed["broken"]["error"] and "SystemExit" in listed["quitter"]["error"]
    assert "plugin API 2" in listed["future"]["error"] and "twin-" in listed["twin-a"]["error"]
    assert "a_module_that_is_missing" in cli("plugins", "check", "broken", env=env, status=1).stdout
    assert "export" in cli("--help", env=env).stdout

    allowed = json.loads(cli("plugins", "list", "--json", env=env | {"FACEPAD_PLUGINS": "twin_b"}).stdout)
    assert [(line["name"], line["error"]) for line in allowed if line["distribution"] != "facepad"] == [("twin", None)]


def test_checking_with_a_finished_model_imports_no_plugin_and_no_heavy_library(pipeline, tmp_path):
    from PIL import Image

    for number in range(20):
        install(tmp_path, f"plugin-{number}", "print('imported')")
    Image.fromarray(portrait()).save(tmp_path / "photo.jpg")
    script = """
        import sys, atexit, facepad._cli
        atexit.register(lambda: print(*{name.partition(".")[0] for name in sys.modules}, file=sys.stderr))
        facepad._cli.main()
    """
    command = [sys.executable, "-c", textwrap.dedent(script), "check", "photo.jpg"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("photo.jpg: ")
    unwanted = {
        "facepad_plugins",
        "facepad_export",
        "pluggy",
        "onnx",
        "spox",
        "sklearn",
        "cv2",
        "av",
        "rich",
        "plugin_0",
    }
    assert not unwanted & set(done.stderr.split())


def test_a_stage_that_needs_landmarks_is_refused_beside_a_detector_without_them():
    registry = registry_with(SkinDetector)
    with pytest.raises(facepad.FacepadError, match="needs mediapipe-468 landmarks"):
        facepad.build(detector="mine", matcher="relight3d", registry=registry)
    model = facepad.build("small", detector="mine", registry=registry)
    frame = facepad.Frame.from_rgb(portrait())
    assert (model.manifest.matcher is not None) == NETWORK.path().exists()  # its stand-in is left out
    assert model.check(frame).face.landmarks.shape == (0, 3)
    assert [model.session(challenge=count).update(frame, 0).final for count in (0, 2)] == [False, True]
    session = model.session()
    assert all(session.update(frame, time).face for time in (0, 30, 60))


@dataclass
class WithOptions(Colour):
    side: int = 8
    smooth: bool = False


def test_options_are_converted_and_validated():
    registry = registry_with(WithOptions)
    assert registry.create("feature", " Mine:side=16, Smooth=yes") == WithOptions(16, True)
    for written, message in {
        "mine:side=big": "side: .*integer",
        "mine:side": "name:option=value",
        "yours": "mine",
    }.items():
        with pytest.raises(facepad.FacepadError, match=message):
            registry.create("feature", written)


@pytest.mark.parametrize(
    "content",
    [
        b'features = ["color-lbp"]\nmatcher = "none"\n[classifier]\nname = "svm"\nc = 2\n',
        b'\xef\xbb\xbf# mine\r\n\r\nFeature = "Color-LBP"\r\nMatcher = "None"\r\n[Classifier]\r\nName = "SVM"\r\nC = 2',
        b'matcher = "none"\nclassifier = {name = "svm", c = 2}\n[[features]]\nname = "color-lbp"\n',
    ],
)
def test_a_recipe_reads_as_people_write_it(tmp_path, content):
    (tmp_path / "recipe.toml").write_bytes(content)
    expected = Recipe(Choice("mediapipe-face"), (Choice("color-lbp"),), Choice("svm", {"c": 2}))
    assert Registry().recipe(tmp_path / "recipe.toml") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "names no stage"),
        (b"features = []", "no feature"),
        (b"detektor = 'x'", "the key 'detektor'"),
        (b"features = [1]", "must be a name"),
        (b"feature = 'a'\nfeatures = ['b']", "twice"),
        (b"features = color-lbp", "must be TOML"),
        ("features = ['a']".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_wrong_recipe_is_named(tmp_path, content, message):
    (tmp_path / "recipe.toml").write_bytes(content)
    with pytest.raises(facepad.FacepadError, match=message):
        Registry().recipe(tmp_path / "recipe.toml")


@pytest.mark.parametrize("name", ["padnet", "1st", "../up", "two words"])
def test_a_new_plugin_needs_a_free_and_plain_name(cli, tmp_path, name):
    assert name in cli("plugins", "new", name, "--kind", "feature", "--dir", tmp_path, status=1).stderr
    assert not any(tmp_path.iterdir())


def test_a_new_plugin_overwrites_nothing(cli, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "already exists" in cli("plugins", "new", "x", "--kind", "feature", "--dir", tmp_path, status=1).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


PIECES = [*'[]{}",:.=# \né', "features", "classifier", "name", "none", "svm", "c", "1", "e999", "true"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, '"svm"', '"svm:c=1"']), max_size=12).map("".join))
def test_any_stage_or_recipe_is_read_or_refused_in_a_sentence(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzzed.toml"
    for content in (text, f"classifier = {text}", f"features = [{text}]"):
        path.write_text(content, encoding="utf-8")
        with contextlib.suppress(facepad.FacepadError):
            assert REGISTRY.recipe(path).features
    with contextlib.suppress(facepad.FacepadError):
        assert 0 < REGISTRY.create("classifier", f"svm:c={text}").c < np.inf
