"""The two small networks, their training, and their one ONNX file."""

import io

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from facepad._graph.vision.visibility import EYE_SIZE, FACE_SIDE
from facepad.simulation.paint import LUMA

BATCH = 128
SEEN, HIDDEN = 0.3, 0.7
"""A part with a hidden share between these teaches nothing."""


def _layers(channels: int, *widths_and_strides: tuple[int, int]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for width, stride in widths_and_strides:
        layers += [nn.Conv2d(channels, width, 3, stride, 1, bias=False), nn.BatchNorm2d(width), nn.ReLU()]
        channels = width
    return nn.Sequential(*layers)


def _standardised(crops: Tensor) -> Tensor:
    """Exposure, white balance and the skin's own tone are offsets of the logarithm, so they drop out."""
    logs = (crops + 12).log()
    logs = logs - logs.mean((2, 3), keepdim=True)
    return logs / (logs.abs().mean((1, 2, 3), keepdim=True) + 0.03)


class CoverNet(nn.Module):
    """A face's crop -> the logits that each eye, the nose and the mouth are hidden."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = _layers(3, (16, 2), (32, 2), (32, 1), (48, 2), (48, 1))
        self.parts = nn.Sequential(_layers(48, (48, 2)), nn.Flatten(), nn.Dropout(0.1), nn.Linear(48 * 9, 4))
        self.map = nn.Conv2d(48, 1, 1)

    def forward(self, crops: Tensor) -> Tensor:
        return self.parts(self.trunk(_standardised(crops)))

    def loss(self, crops: Tensor, shares: Tensor, maps: Tensor, *, mirrored: bool) -> Tensor:
        features = self.trunk(_standardised(crops.flip(3) if mirrored else crops))
        shares, maps = (shares[:, [1, 0, 2, 3]], maps.flip(2)) if mirrored else (shares, maps)
        is_clear = ((shares < SEEN) | (shares > HIDDEN)).float()
        parts = cross_entropy(self.parts(features), (shares > HIDDEN).float(), is_clear)
        return parts + cross_entropy(self.map(features)[:, 0], maps)


class EyeNet(nn.Module):
    """An eye's crop -> the logit that it is shut."""

    def __init__(self) -> None:
        super().__init__()
        trunk = _layers(1, (16, 2), (16, 1), (32, 2), (32, 1), (32, 2))
        self.layers = nn.Sequential(trunk, nn.Flatten(), nn.Dropout(0.2), nn.Linear(32 * 12, 1))
        self.register_buffer("luma", torch.tensor(LUMA).float().reshape(1, 3, 1, 1))

    def forward(self, crops: Tensor) -> Tensor:
        return self.layers(_standardised((crops * self.luma).sum(1, keepdim=True)))

    def loss(self, crops: Tensor, is_shut: Tensor, *, mirrored: bool) -> Tensor:
        return cross_entropy(self(crops.flip(3) if mirrored else crops)[:, 0], is_shut * 0.99 + 0.005)


def as_batch(crops: NDArray[np.uint8]) -> Tensor:
    return torch.from_numpy(crops).permute(0, 3, 1, 2).float()


def train(network: CoverNet | EyeNet, examples: list[NDArray[np.generic]], steps: int, rate: float = 6e-3) -> None:
    crops, *labels = examples
    rng, optimizer = np.random.default_rng(0), torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=steps, pct_start=0.15)
    network.to(memory_format=torch.channels_last).train()
    for step in range(steps):
        rows = rng.integers(len(crops), size=BATCH)
        targets = (torch.from_numpy(label[rows]).float() for label in labels)
        with torch.autocast("cpu"):
            loss = network.loss(as_batch(crops[rows]), *targets, mirrored=step % 2 == 1)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    network.eval()


class _Both(nn.Module):
    def __init__(self, covers: CoverNet, eyes: EyeNet) -> None:
        super().__init__()
        self.covers, self.eyes = covers, eyes

    def forward(self, face: Tensor, eyes: Tensor) -> tuple[Tensor, Tensor]:
        return self.covers(face), self.eyes(eyes)


def to_onnx(covers: CoverNet, eyes: EyeNet) -> bytes:
    content, crops = io.BytesIO(), (torch.zeros(1, 3, FACE_SIDE, FACE_SIDE), torch.zeros(2, 3, *EYE_SIZE[::-1]))
    names = {"input_names": ["face", "eyes"], "output_names": ["hidden", "shut"]}
    torch.onnx.export(_Both(covers, eyes).eval(), crops, content, **names, opset_version=17, dynamo=False)
    return content.getvalue()
