"""Reason codes inside the graph. The built-in reasons have the same codes in every model, and plugins' follow them."""

from collections.abc import Iterable, Sequence

import numpy as np

from facepad._graph.ops.tensor import Operand, Tensor, concat, const, op, stack, where
from facepad.codes import Reason, Verdict

NO_REASON = -1


def first_failure(
    tests: Iterable[tuple[Tensor, str]], otherwise: Operand = NO_REASON, known: Sequence[str] = tuple(Reason)
) -> Tensor:
    """The code, among the `known` reasons, of the first test that does not hold: int32."""
    passed, reasons = zip(*tests, strict=True)
    return first_false(stack(passed), reasons, otherwise, known)


def first_false(
    passed: Tensor, reasons: Sequence[str], otherwise: Operand = NO_REASON, known: Sequence[str] = tuple(Reason)
) -> Tensor:
    first = op.arg_min(concat([passed, [False]]).astype(np.float32), keepdims=0)
    codes = const([*map(known.index, reasons), NO_REASON], np.int32)
    return codes[first] if otherwise is NO_REASON else either(codes[first], otherwise)


def either(code: Tensor, otherwise: Operand) -> Tensor:
    return where(code.equals(NO_REASON), otherwise, code)


def verdict_of(reason: Tensor) -> Tensor:
    is_live, is_attack = (reason.equals(given.code) for given in (Reason.LOOKS_LIVE, Reason.LOOKS_LIKE_ATTACK))
    return where(
        is_live, Verdict.LIVE.code, where(is_attack, Verdict.ATTACK.code, const(Verdict.UNDECIDED.code, np.int32))
    )
