"""Turns the few TensorFlow Lite operators that MediaPipe's face networks use into graph nodes.

ONNX Runtime is fastest while a network stays in its blocked memory layout. So channels are padded with zeros to
whole blocks, and the operators that would leave that layout are written as convolutions.
"""

from typing import Any

import numpy as np
import tflite

from facepad.plugin import Tensor, concat, const, op, prelu

_BLOCK = 16
_TYPES = {
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.INT32: np.int32,
}


def run_tflite(content: bytes, image: Tensor) -> list[Tensor]:
    """The network's outputs for an image (1, 3, H, W), which may be smaller than its own by whole output cells.

    TensorFlow Lite puts channels last; here they come second.
    """
    model = tflite.Model.GetRootAs(content)
    graph = model.Subgraphs(0)
    values: dict[int, Any] = {graph.Inputs(0): image}
    for index in range(graph.TensorsLength()):
        tensor = graph.Tensors(index)
        if (buffer := model.Buffers(tensor.Buffer())).DataLength():
            values[index] = buffer.DataAsNumpy().view(_TYPES[tensor.Type()]).reshape(tensor.ShapeAsNumpy())
    for index in range(graph.OperatorsLength()):
        operator = graph.Operators(index)
        name = tflite.opcode2name(model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode())
        shapes = (graph.Tensors(tensor).ShapeAsNumpy() for tensor in (operator.Inputs(0), operator.Outputs(0)))
        values[operator.Outputs(0)] = _apply(name, operator, [values[i] for i in operator.InputsAsNumpy()], *shapes)
    return [
        values[i][:, : graph.Tensors(i).Shape(3)] if len(values[i].shape) == 4 else values[i]
        for i in graph.OutputsAsNumpy()
    ]


def _apply(name: str, operator: Any, inputs: list[Any], input_shape: Any, output_shape: Any) -> Any:
    x, channels = inputs[0], -(-int(output_shape[-1]) // _BLOCK) * _BLOCK
    match name:
        case "DEQUANTIZE":
            return x  # kept as float16 in the file; see _weight
        case "CONV_2D":
            kernel = _padded(inputs[1].transpose(0, 3, 1, 2), channels, x.shape[1] or input_shape[-1])
            return _convolve(x, kernel, inputs[2], input_shape, _options(operator, tflite.Conv2DOptions))
        case "DEPTHWISE_CONV_2D":
            kernel = _padded(inputs[1].transpose(3, 0, 1, 2), channels)
            return _convolve(x, kernel, inputs[2], input_shape, _options(operator, tflite.DepthwiseConv2DOptions))
        case "ADD":
            return x + inputs[1]
        case "RELU":
            return op.relu(x)
        case "PRELU":
            return prelu(x, _padded(inputs[1].astype(np.float32).reshape(-1), channels))
        case "PAD":
            return x if x.shape[1] == channels else op.conv(x, np.eye(channels, x.shape[1])[..., None, None])
        case "MAX_POOL_2D":
            options = _options(operator, tflite.Pool2DOptions)
            kernel = [options.FilterHeight(), options.FilterWidth()]
            return op.max_pool(x, kernel_shape=kernel, **_window(input_shape, kernel, options))[0]
        case "RESHAPE":
            return x[:, : input_shape[-1]].transpose(0, 2, 3, 1).reshape(1, -1, output_shape[-1])
        case "CONCATENATION":
            return concat(inputs, _options(operator, tflite.ConcatenationOptions).Axis())
    raise NotImplementedError(f"the TensorFlow Lite operator {name}")


def _options(operator: Any, kind: Any) -> Any:
    table, options = operator.BuiltinOptions(), kind()
    options.Init(table.Bytes, table.Pos)
    return options


def _weight(array: Any) -> Tensor:
    """ONNX Runtime folds the cast when it loads the model."""
    return const(array).astype(np.float32)


def _window(input_shape: Any, kernel: Any, options: Any) -> dict[str, list[int]]:
    strides = [options.StrideH(), options.StrideW()]
    totals = [0, 0]
    if options.Padding() == tflite.Padding.SAME:
        totals = [max(k - (size % s or s), 0) for size, k, s in zip(input_shape[1:3], kernel, strides, strict=True)]
    return {"strides": strides, "pads": [total // 2 for total in totals] + [total - total // 2 for total in totals]}


def _convolve(x: Tensor, kernel: Any, bias: Any, input_shape: Any, options: Any) -> Tensor:
    groups = (x.shape[1] or input_shape[-1]) // kernel.shape[1]
    bias = _padded(bias, len(kernel))
    return op.conv(x, _weight(kernel), _weight(bias), group=groups, **_window(input_shape, kernel.shape[2:], options))


def _scale_channels(x: Tensor, factors: Any) -> Tensor:
    return op.conv(x, factors.reshape(-1, 1, 1, 1), group=len(factors))


def _padded(array: Any, *sizes: int) -> Any:
    """With zeros added to its first axes."""
    growth = [size - have for size, have in zip(sizes, array.shape, strict=False)]
    return np.pad(array, [(0, extra) for extra in growth] + [(0, 0)] * (array.ndim - len(sizes)))
