"""Turns the few TensorFlow Lite operators that MediaPipe's face networks use into graph nodes."""

from typing import Any

import numpy as np
import tflite

from facepad.plugin import Tensor, concat, const, op

_TYPES = {tflite.TensorType.FLOAT32: np.float32, tflite.TensorType.FLOAT16: np.float16, tflite.TensorType.INT32: np.int32}


def run_tflite(content: bytes, image: Tensor) -> list[Tensor]:
    """The network's outputs for an image (1, 3, H, W). TensorFlow Lite puts channels last; here they come second."""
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
        shape = graph.Tensors(operator.Outputs(0)).ShapeAsNumpy()
        values[operator.Outputs(0)] = _apply(name, operator, [values[i] for i in operator.InputsAsNumpy()], shape)
    return [values[index] for index in graph.OutputsAsNumpy()]


def _apply(name: str, operator: Any, inputs: list[Any], output_shape: Any) -> Any:
    x = inputs[0]
    match name:
        case "DEQUANTIZE":
            return x  # kept as float16 in the file; see _weight
        case "CONV_2D":
            return _convolve(x, inputs[1].transpose(0, 3, 1, 2), inputs[2], _options(operator, tflite.Conv2DOptions))
        case "DEPTHWISE_CONV_2D":
            options = _options(operator, tflite.DepthwiseConv2DOptions)
            return _convolve(x, inputs[1].transpose(3, 0, 1, 2), inputs[2], options)
        case "ADD":
            return x + inputs[1]
        case "RELU":
            return op.relu(x)
        case "PRELU":
            return _prelu(x, inputs[1].astype(np.float32).reshape(-1))
        case "PAD":
            return _pad_channels(x, int(output_shape[-1]))
        case "MAX_POOL_2D":
            options = _options(operator, tflite.Pool2DOptions)
            kernel = [options.FilterHeight(), options.FilterWidth()]
            return op.max_pool(x, kernel_shape=kernel, **_window(x, kernel, options))[0]
        case "RESHAPE":
            return x.transpose(0, 2, 3, 1).reshape(*output_shape)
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


def _window(x: Tensor, kernel: Any, options: Any) -> dict[str, list[int]]:
    strides = [options.StrideH(), options.StrideW()]
    totals = [0, 0]
    if options.Padding() == tflite.Padding.SAME:
        totals = [max(k - (size % s or s), 0) for size, k, s in zip(x.shape[2:], kernel, strides, strict=True)]
    return {"strides": strides, "pads": [total // 2 for total in totals] + [total - total // 2 for total in totals]}


def _convolve(x: Tensor, kernel: Any, bias: Any, options: Any) -> Tensor:
    groups = x.shape[1] // kernel.shape[1]
    return op.conv(x, _weight(kernel), _weight(bias), group=groups, **_window(x, kernel.shape[2:], options))


def _scale_channels(x: Tensor, factors: Any) -> Tensor:
    return op.conv(x, factors.reshape(-1, 1, 1, 1), group=len(factors))


def _prelu(x: Tensor, slopes: Any) -> Tensor:
    """As convolutions and a Relu, which stay in ONNX Runtime's blocked memory layout: three times faster overall."""
    return _scale_channels(x, slopes) + _scale_channels(op.relu(x), 1 - slopes)


def _pad_channels(x: Tensor, channels: int) -> Tensor:
    return op.pad(x, np.array([0, 0, 0, 0, 0, channels - x.shape[1], 0, 0]))
