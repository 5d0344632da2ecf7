"""Remake the network that tells skin from what covers it. From plugins/: python -m recipes.relight3d.skin --help."""

import argparse
import hashlib
import io
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from facepad.files import write_atomically
from facepad_plugins.relight3d import Relight3d
from facepad_plugins.relight3d.face_model import GRID, SIDE

from .coverings import Painter, sitters_of, without_glasses
from .photos import PHOTOS, Reader, split_london

EXAMPLES, EPOCHS, BATCH = 16_000, 8, 32
_WIDTHS = (16, 16, 32, 32)


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 2 + stride, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class SkinNetwork(nn.Module):
    """A U-Net: an RGB texture (N, 3, SIDE, SIDE) in 0..255 -> the logit (N, 1, GRID, GRID) that a place is covered."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(_layer(a, b, 2) for a, b in zip((3, *_WIDTHS), _WIDTHS, strict=False))
        self.up = nn.ModuleList(_layer(a, b) for a, b in zip(_WIDTHS[:0:-1], _WIDTHS[-2::-1], strict=True))
        self.head = nn.Sequential(_layer(_WIDTHS[0], _WIDTHS[0]), nn.Conv2d(_WIDTHS[0], 1, 1))
        self.position = nn.Parameter(torch.zeros(_WIDTHS[1], GRID // 2, GRID // 2))

    def forward(self, texture: Tensor) -> Tensor:
        level = torch.log(texture + 8)
        scales = [self.down[0](level - level.mean((1, 2, 3), keepdim=True))]
        scales.append(self.down[1](scales[0]) + self.position.to(scales[0].dtype))
        for layer in self.down[2:]:
            scales.append(layer(scales[-1]))
        features = scales.pop()
        for layer in self.up:
            features = functional.interpolate(layer(features), scale_factor=2) + scales.pop()
        return self.head(features)


def make_examples(london: Path, captures: Path) -> list[np.ndarray]:
    reader, model, rng = Reader(), Relight3d().model, np.random.default_rng(0)
    studio = [person / f"{name}.jpg" for person in split_london(london)[0] for name in PHOTOS]
    portraits = [path for name in ("us_house", "canada_students") for path in sorted((captures / name).rglob("*.jpg"))]
    sitters = sitters_of(model, reader.photos(studio)) + without_glasses(sitters_of(model, reader.photos(portraits)))
    painter = Painter(model, captures / "backgrounds", rng)
    examples = [painter.example(sitters[index % len(sitters)]) for index in range(EXAMPLES)]
    return [np.array(part) for part in zip(*examples, strict=True)]


def train(textures: np.ndarray, covered: np.ndarray, is_labelled: np.ndarray) -> SkinNetwork:
    torch.manual_seed(0)
    rng, steps = np.random.default_rng(0), EPOCHS * len(textures) // BATCH
    network = SkinNetwork().to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.012, total_steps=steps, pct_start=0.1)
    for step in range(steps):
        rows, mirror = rng.integers(len(textures), size=BATCH), rng.choice([1, -1])
        texture, target, weight = (torch.tensor(a[rows, :, ::mirror].copy()) for a in (textures, covered, is_labelled))
        texture = texture.permute(0, 3, 1, 2) * torch.exp(torch.randn(BATCH, 3, 1, 1) * 0.06)
        with torch.autocast("cpu", torch.bfloat16):
            logits = network(texture)
        loss = functional.binary_cross_entropy_with_logits(logits[:, 0].float(), target / 255, weight.float())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step} of {steps}: loss {loss.item():.3f}", flush=True)
    return network.eval()


def to_onnx(network: SkinNetwork) -> bytes:
    content, example = io.BytesIO(), (torch.zeros(1, 3, SIDE, SIDE),)
    torch.onnx.export(network, example, content, opset_version=17, dynamo=False)
    return content.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the skin network. It takes about six minutes on one core.")
    parser.add_argument("london", type=Path, help="the London set, of which only the tuning half is read")
    parser.add_argument("captures", type=Path, help="the training captures")
    parser.add_argument("output", type=Path, help="the skin.onnx to write")
    options = parser.parse_args()
    content = to_onnx(train(*make_examples(options.london, options.captures)))
    write_atomically(options.output, content)
    print(f"SHA-256, for the plugin: {hashlib.sha256(content).hexdigest()}")


if __name__ == "__main__":
    main()
