"""Fitting the student to true labels and to the teacher at once."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional
from torch.optim import swa_utils

from facepad.simulation import paint
from facepad.simulation.paint import Field, Picture, chance, log_uniform

from .bank import Example
from .probes import student_crop
from .student import Student

BATCH = 48
LEARNING_RATE = 3e-4
TEACHER_WEIGHT = 0.5
SPOILT_SHARE = 0.08
FINISHING_RATE, FINISHING_SPOILT_SHARE = LEARNING_RATE / 8, 0.3
REPORT_STEPS = 1000


def train(examples: list[Example], steps: int, seed: int, start: Student | None = None) -> Iterator[Student]:
    """The running average of the weights, every `REPORT_STEPS` and at the end. A `start` is only nudged."""
    torch.manual_seed(0)  # runs can be averaged only if their new layers start alike
    rng = np.random.default_rng(seed)
    student = (start or Student()).train().to(memory_format=torch.channels_last)
    blend = swa_utils.get_ema_multi_avg_fn(1 - min(20 / steps, 1))
    average = swa_utils.AveragedModel(student, multi_avg_fn=blend, use_buffers=True)
    optimizer = torch.optim.AdamW(student.parameters(), weight_decay=0.02, fused=True)
    rate, spoilt_share = (FINISHING_RATE, FINISHING_SPOILT_SHARE) if start else (LEARNING_RATE, SPOILT_SHARE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rate, steps, pct_start=0.08, cycle_momentum=False, final_div_factor=1
    )
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(steps * BATCH // len(examples) + 1)])
    losses = []
    for step in range(1, steps + 1):
        batch = [examples[index] for index in order[(step - 1) * BATCH : step * BATCH]]
        spoilt = rng.random(BATCH) < spoilt_share
        crops = torch.from_numpy(np.concatenate([_varied_crop(*pair, rng) for pair in zip(batch, spoilt, strict=True)]))
        labelled, imitated = student.heads(student.embed(crops.contiguous(memory_format=torch.channels_last))).T
        truth = torch.tensor([0.99 if example.is_live else 0.01 for example in batch])
        label_loss = functional.binary_cross_entropy_with_logits(labelled, truth)
        taught = torch.tensor([example.teacher / 2 for example in batch])
        teacher_loss = functional.smooth_l1_loss(imitated, taught)
        optimizer.zero_grad()
        (label_loss + TEACHER_WEIGHT * teacher_loss).backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), 2)
        optimizer.step()
        schedule.step()
        losses.append((label_loss.item(), teacher_loss.item()))
        if step % 4 == 0:
            average.update_parameters(student)
        if step % REPORT_STEPS == 0 or step == steps:
            print(f"step {step}: label and teacher losses {np.mean(losses[-REPORT_STEPS:], 0).round(3)}", flush=True)
            yield average.module


def average_of(students: list[Student]) -> Student:
    """The mean of their weights. Single runs differ widely on real captures, and this evens them out."""
    mean, states = Student(), [student.state_dict() for student in students]
    mean.load_state_dict({name: sum(state[name] for state in states) / len(states) for name in states[0]})
    return mean


def _varied_crop(example: Example, is_spoilt: bool, rng: Generator) -> Field:
    """What must not move the score: mirroring, framing, the box, colour conversion, resolution and noise."""
    rgb = np.asarray(cv2.imdecode(example.jpeg, cv2.IMREAD_COLOR_RGB))
    corner, side, whole = np.array(example.box[:2]), example.box[2], np.array(paint.size_of(rgb))
    trim = rng.random((2, 2)) ** 2 * 0.3
    left, top = (np.maximum(corner, 0) * trim[0]).astype(int)
    right, bottom = (whole - np.maximum(whole - corner - side, 0) * trim[1]).astype(int)
    rgb = paint.saturate(rgb[top:bottom, left:right], np.exp(rng.normal(0, 0.13)))
    gain = np.exp(rng.normal(0, 0.08) + rng.normal(0, 0.02, 3))
    rgb = paint.tone(rgb, gain=gain, gamma=np.exp(rng.normal(0, 0.08)))
    if chance(rng, 0.4):
        sharpening = rng.uniform(-1, 1.5)
        rgb = cv2.addWeighted(rgb, 1 + sharpening, cv2.GaussianBlur(rgb, (5, 5), 0), -sharpening, 0)
    if is_spoilt:
        rgb = _spoil(rgb, side, rng)

    jittered = side * np.exp(rng.normal(0, 0.1))
    x, y = corner - (left, top) + (side - jittered) / 2 + rng.normal(0, 0.06, 2) * side
    crop = student_crop(rgb, (x, y, jittered, jittered))
    if chance(rng, 0.3):
        crop = (crop + rng.standard_normal(crop.shape[2:], np.float32) * rng.uniform(0, 3)).clip(0, 255)
    return crop[..., ::-1] if chance(rng, 0.5) else crop


def _spoil(rgb: Picture, face: float, rng: Generator) -> Picture:
    """A bad capture, which must not pass for an attack: out of focus, far too bright, or far too dark."""
    if chance(rng, 0.4):
        return paint.blur(rgb, face * log_uniform(rng, 0.008, 0.035))
    return paint.tone(rgb, gain=log_uniform(rng, 1.3, 2.7) if chance(rng, 0.65) else log_uniform(rng, 0.25, 0.7))
