"""Someone's own network, declared by options."""

import numpy as np
import onnx
import pytest
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from scipy.special import expit, softmax

import facepad
from facepad._frames.samples import portrait
from facepad.plugin import Choice, Registry, compile_function
from facepad.testing import check_plugin

FACE = facepad.Frame.from_rgb(portrait())


def save_network(path, weights, *, channels_last=False, opset=13):
    """Its logits are the mean colour times `weights` (3, classes)."""
    shape, order = (["batch", 16, 24, 3], [0, 3, 1, 2]) if channels_last else (["batch", 3, 16, 24], [0, 1, 2, 3])
    nodes = [
        make_node("Transpose", ["image"], ["planes"], perm=order),
        make_node("GlobalAveragePool", ["planes"], ["mean"]),
        make_node("Flatten", ["mean"], ["colour"]),
        make_node("MatMul", ["colour", "weights"], ["logits"]),
    ]
    image = make_tensor_value_info("image", onnx.TensorProto.FLOAT, shape)
    logits = make_tensor_value_info("logits", onnx.TensorProto.FLOAT, ["batch", "classes"])
    graph = make_graph(nodes, "net", [image], [logits], [onnx.numpy_helper.from_array(np.float32(weights), "weights")])
    onnx.save(make_model(graph, opset_imports=[make_opsetid("", opset)]), path)
    return {"name": "onnx-cnn", "path": path, "crop_scale": 1, "size": "24x16"}


def test_models_with_opposite_class_order_channels_and_scale_each_carry_their_own(tmp_path):
    redness = np.array([[0, 4], [0, -4], [0, 0]])
    first = save_network(tmp_path / "a.onnx", redness) | {"channels": "RGB", "scale": "1/255", "live": 1}
    second = save_network(tmp_path / "b.onnx", redness[::-1, ::-1] / 255, channels_last=True, opset=20)
    second |= {"channels": "bgr", "scale": 1, "live": 0, "layout": "nhwc"}
    models = [facepad.build(features=[options], matcher="none") for options in (first, second)]
    results = [model.check(FACE) for model in models]

    x, y, width, height = np.round(results[0].face.box).astype(int)
    red, green, _ = portrait()[y : y + height, x : x + width].mean((0, 1)) / 255
    assert [result.score for result in results] == [pytest.approx(1 / (1 + np.exp(4 * (green - red))), abs=0.01)] * 2
    assert (
        models[0].manifest.stages[1]["options"]["path"] == "a.onnx" and str(tmp_path).encode() not in models[0].content
    )


def save_map_network(path, weights, shape=(16, 24)):
    """At each pixel, its maps are `weights` (maps, 3) times the colour."""
    image = make_tensor_value_info("image", onnx.TensorProto.FLOAT, [1, 3, *shape])
    maps = make_tensor_value_info("maps", onnx.TensorProto.FLOAT, [1, len(weights), *shape])
    kernel = onnx.numpy_helper.from_array(np.float32(weights)[:, :, None, None], "kernel")
    graph = make_graph([make_node("Conv", ["image", "kernel"], ["maps"])], "net", [image], [maps], [kernel])
    onnx.save(make_model(graph, opset_imports=[make_opsetid("", 17)]), path)
    return {"path": path, "crop_scale": 1, "size": "24x16", "channels": "rgb", "scale": "1/255", "maps": len(weights)}


@pytest.mark.parametrize(
    ("weights", "options", "expected"),
    [
        ([[9, -9, 0]], {"live": 0, "activation": "sigmoid"}, lambda maps: expit(maps).mean()),
        ([[0, 0, 5], [9, -9, 0]], {"live": 1}, lambda maps: softmax(maps, 0)[1].mean()),
        ([[0.5, 0.2, 0]], {"live": 0, "activation": "none"}, np.mean),
        ([[2, 2, 2]], {"live": 0, "activation": "none"}, lambda maps: 1),
        ([[np.inf, 0, 0]], {"live": 0, "activation": "none"}, lambda maps: np.nan),
    ],
)
def test_a_map_is_activated_then_averaged(tmp_path, weights, options, expected):
    stage = Registry().create("feature", Choice("onnx-cnn", save_map_network(tmp_path / "a.onnx", weights) | options))
    crop = np.random.default_rng(0).uniform(0, 255, (1, 3, 16, 24)).astype(np.float32)
    score = compile_function(lambda pixels: stage.own_score(stage.describe(pixels)), crop)(crop)
    assert score == pytest.approx(expected(np.tensordot(weights, crop[0] / 255, 1)), abs=1e-5, nan_ok=True)


def test_it_passes_the_checks_with_a_mean_and_a_deviation(tmp_path):
    save_network(tmp_path / "a.onnx", np.eye(3))
    check_plugin(
        f"onnx-cnn:path={tmp_path}/a.onnx,crop-scale=2,size=24x16,channels=rgb,scale=1/255,mean=.4 .5 .4,std=.2"
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"size": 32}, r"takes the shape \(1, 3, 16, 24\)"),
        ({"live": 3}, "gives only 3 numbers"),
        ({"maps": 2}, "not 2 maps of one size"),
        ({"live": None}, "needs training"),
        ({"path": "missing.onnx"}, "Cannot read the network"),
        ({"path": __file__}, "must be an ONNX file"),
        ({"channels": "yuv"}, "channels"),
        ({"scale": "1/0"}, "scale"),
        ({"colour": "rgb"}, "has no option 'colour'"),
    ],
)
def test_a_wrong_declaration_is_named(tmp_path, changes, message):
    options = save_network(tmp_path / "a.onnx", np.eye(3)) | {"channels": "rgb", "scale": 1, "live": 0}
    with pytest.raises(facepad.FacepadError, match=message):
        facepad.build(features=[options | changes], matcher="none")
