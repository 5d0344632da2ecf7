"""Reason codes inside the graph."""

from collections.abc import Sequence

import numpy as np

from facepad._graph.ops.tensor import Tensor, concat, const, op, stack
from facepad.codes import Reason, Verdict


def first_failure(tests: Sequence[tuple[Tensor, Reason]], otherwise: Reason = Reason.UNCERTAIN) -> Tensor:
    """The reason code of the first test that does not hold, as int32. By default, 0 when all hold."""
    return first_false(stack([test for test, _ in tests]), [reason for _, reason in tests], otherwise)


def first_false(passed: Tensor, reasons: Sequence[Reason], otherwise: Reason) -> Tensor:
    first = op.arg_min(concat([passed, [False]]).astype(np.float32), keepdims=0)
    return const([reason.code for reason in (*reasons, otherwise)], np.int32)[first]


def verdict_of(reason: Tensor) -> Tensor:
    verdicts = {Reason.LOOKS_LIVE: Verdict.LIVE, Reason.LOOKS_LIKE_ATTACK: Verdict.ATTACK}
    return const([verdicts.get(known, Verdict.UNDECIDED).code for known in Reason], np.int32)[reason]
