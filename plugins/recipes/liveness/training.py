"""Distils both teachers into padnet. It follows their embeddings as well as their logits, which teach far less."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from sklearn.decomposition import PCA
from torch import Tensor
from torch.nn import functional

from facepad.files import replacing
from facepad.simulation import paint
from facepad.simulation.paint import Field

from .bank import Example
from .head import Head
from .probes import SUREST_LOGIT, padnet_crop
from .student import HINT, Student

BATCH = 48
TRUNK_RATE, HEADS_RATE = 1e-4, 1e-3
"""A faster trunk forgets what it learnt on ImageNet, and does far worse on new sources."""
HINT_WEIGHT, LABEL_WEIGHT = 2.0, 0.5
CHECKPOINT_STEPS = 500


def train(examples: list[Example], head: Head, steps: int, checkpoint: Path) -> Student:
    """It goes on from the `checkpoint`, if there is one."""
    torch.manual_seed(0)
    student = Student().train().to(memory_format=torch.channels_last)
    trunk, *heads = student.children()
    groups = [{"params": part.parameters()} for part in (trunk, *heads)]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [TRUNK_RATE] + [HEADS_RATE] * len(heads), steps, pct_start=0.05, cycle_momentum=False
    )
    parts = student, optimizer, schedule
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    targets, losses = torch.from_numpy(_targets(examples, head)), []
    for step in range(schedule.last_epoch + 1, steps + 1):
        rng = np.random.default_rng(step)
        torch.manual_seed(step)
        batch = rng.integers(len(examples), size=BATCH)
        crops = torch.from_numpy(np.concatenate([_varied_crop(examples[index], rng) for index in batch]))
        _, logits, hints = student.outputs(crops.contiguous(memory_format=torch.channels_last))
        terms = _loss_terms(logits, hints, targets[batch])
        optimizer.zero_grad()
        terms.sum().backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 3)
        optimizer.step()
        schedule.step()
        losses.append(terms.tolist())
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            print(f"{checkpoint.stem}, step {step}: {np.mean(losses[-CHECKPOINT_STEPS:], 0).round(3)}", flush=True)
            with replacing(checkpoint) as draft:
                torch.save([part.state_dict() for part in parts], draft)
    return student.eval()


def _targets(examples: list[Example], head: Head) -> Field:
    """A row each: DINOv2's logit, Silent-Face's, the label, and the two hints. NaN where a teacher has no say."""
    has_dinov2 = np.array([example.dinov2.size > 0 for example in examples])
    embeddings = np.array([example.dinov2 for example in examples if example.dinov2.size], np.float32)
    dinov2 = np.full((len(examples), 1 + HINT), np.nan)
    dinov2[has_dinov2] = np.column_stack([head.logits(embeddings).clip(-SUREST_LOGIT, SUREST_LOGIT), _hint(embeddings)])
    silent_face = np.array([example.silent_face for example in examples])
    labels = np.array([example.label for example in examples])
    # Silent-Face has never seen a drawing, and takes most for live.
    its_logit = np.where(labels == "drawing", -SUREST_LOGIT, silent_face[:, -1])
    its_logit[[example.kind.endswith("pasted") for example in examples]] = np.nan  # it misses half, unlike real ones
    truth = np.where(labels == "live", 0.99, 0.01)
    return np.float32(np.column_stack([dinov2[:, 0], its_logit, truth, dinov2[:, 1:], _hint(silent_face[:, :-1])]))


def _hint(embeddings: Field) -> Field:
    """Principal components, half whitened so that the first few do not drown the rest."""
    components = PCA(HINT, random_state=0).fit_transform(embeddings / embeddings.std(0))
    components /= np.sqrt(components.std(0))
    return components / components.std()


def _loss_terms(logits: Tensor, hints: Tensor, targets: Tensor) -> Tensor:
    def imitation(guess: Tensor, taught: Tensor) -> Tensor:
        known = taught.isfinite()
        return functional.smooth_l1_loss(guess[known], taught[known], reduction="sum") / known.sum().clamp(1)

    teachers = [imitation(logits[:, column] / 2, targets[:, column] / 2) for column in (0, 1)]
    label = functional.binary_cross_entropy_with_logits(logits[:, 2], targets[:, 2])
    embeddings = [imitation(*pair) for pair in zip(hints.split(HINT, 1), targets[:, 3:].split(HINT, 1), strict=True)]
    return torch.stack([*teachers, label * LABEL_WEIGHT, *(loss * HINT_WEIGHT for loss in embeddings)])


def _varied_crop(example: Example, rng: Generator) -> Field:
    """What must not move the score, and is too slight to move the teachers': mirroring, the box and colour."""
    rgb = paint.saturate(example.picture(), np.exp(rng.normal(0, 0.06)))
    gain = np.exp(rng.normal(0, 0.05) + rng.normal(0, 0.012, 3))
    rgb = paint.tone(rgb, gain=gain, gamma=np.exp(rng.normal(0, 0.05)))
    corner, side, whole = np.array(example.box[:2]), example.box[2], np.array(paint.size_of(rgb))
    trim = rng.random((2, 2)) * 0.12
    left, top = (np.maximum(corner, 0) * trim[0]).astype(int)
    right, bottom = (whole - np.maximum(whole - corner - side, 0) * trim[1]).astype(int)
    jittered = side * np.exp(rng.normal(0, 0.07))
    x, y = corner - (left, top) + (side - jittered) / 2 + rng.normal(0, 0.05, 2) * side
    crop = padnet_crop(np.ascontiguousarray(rgb[top:bottom, left:right]), (x, y, jittered, jittered))
    return crop[..., ::-1] if rng.random() < 0.5 else crop


def logits_of(student: Student, examples: list[Example]) -> Field:
    crops = (torch.from_numpy(padnet_crop(example.picture(), example.box)) for example in examples)
    with torch.no_grad():
        return np.array([student(crop)[0, -1].item() for crop in crops])
