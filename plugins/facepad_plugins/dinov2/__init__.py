"""Meta's DINOv2-small, frozen, under a head of facepad's own. plugins/recipes/liveness makes the head."""

import itertools
from pathlib import Path

from safetensors.numpy import load

from facepad.plugin import (
    Face,
    Feature,
    Region,
    RegisterStage,
    Sampler,
    Tensor,
    Thresholds,
    Weights,
    concat,
    from_hugging_face,
    hookimpl,
    op,
)
from facepad_plugins.dinov2.transformer import VisionTransformer

SIDE, CROP_SCALE = 168, 3.0
POOLED_BLOCKS = (7, 9, 11)
"""Counted from 1. The twelfth tells less about attacks than these, and is left out of the model."""
CLASSES = ("live", "replay", "print", "drawing")
"""The head's columns."""

BACKBONE = Weights(
    "dinov2-small.safetensors",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    "Meta's facebook/dinov2-small on Hugging Face",
    "Apache-2.0",
    from_hugging_face("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056", "model.safetensors"),
    alternative="The recipe `small` does without it: give `--recipe small`, or `recipe='small'` in Python.",
)
HEAD = Weights(
    "dinov2-head.safetensors",
    "ac07c7b527de8dd52e0bd99b74d12cb1ee34d0611f9a6d99e0aa6fabac15c01e",
    "facepad's own recipe",
    "Apache-2.0",
    Path(__file__).with_name("dinov2-head.safetensors"),
)


class DinoV2(Feature):
    """A 2,304-d embedding of the face and what surrounds it, then the head's logit of live."""

    weights = (BACKBONE, HEAD)
    thresholds = Thresholds(
        0.8,
        0.43,
        "On sources left out of training, 1.5% of each type of attack come out live, and 0.5% of live frames attack.",
    )
    second_look = True

    def crop(self, frame: Sampler, face: Face) -> Tensor:
        """(1, 3, SIDE, SIDE)."""
        region = Region.around(face.box, CROP_SCALE).kept_inside(frame.size)
        return frame.crop(region, SIDE, bilinear=True, supersample=2)

    def embed(self, crop: Tensor) -> Tensor:
        """The class token and the mean patch token, after each of the pooled blocks."""
        outputs = list(
            itertools.islice(VisionTransformer(load(BACKBONE.read())).block_outputs(crop), POOLED_BLOCKS[-1])
        )
        pooled = (outputs[block - 1] for block in POOLED_BLOCKS)
        return concat([part for tokens in pooled for part in (tokens[0], tokens[1:].mean(0))])

    def describe(self, crop: Tensor) -> Tensor:
        embedding, head = self.embed(crop), load(HEAD.read())
        logits = embedding @ head["weight"] + head["bias"]
        return concat([embedding, logits[:1] - op.reduce_log_sum_exp(logits[1:])])

    def own_score(self, vector: Tensor) -> Tensor:
        return op.sigmoid(vector[-1])


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("dinov2", DinoV2, api_version=1)
