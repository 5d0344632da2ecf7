"""Error rates of ISO/IEC 30107-3, as plain functions on arrays.

A higher score means more likely live, and a score is accepted only when it is strictly above the threshold. NaN means
no score: every rate leaves those out, and `non_response_rate` counts them. A rate of nothing is NaN. For verification,
pass genuine scores as `live` and impostors' as `attacks`.
"""

from facepad._data.metrics import (
    Curve,
    WorkingPoint,
    acer,
    apcer,
    auc,
    bootstrap_interval,
    bpcer,
    bpcer_at_apcer,
    curve,
    eer,
    equal_error_threshold,
    exact_interval,
    hter,
    non_response_rate,
    tpr_at_fpr,
    working_point,
    worst_apcer,
)

__all__ = [
    "Curve",
    "WorkingPoint",
    "acer",
    "apcer",
    "auc",
    "bootstrap_interval",
    "bpcer",
    "bpcer_at_apcer",
    "curve",
    "eer",
    "equal_error_threshold",
    "exact_interval",
    "hter",
    "non_response_rate",
    "tpr_at_fpr",
    "working_point",
    "worst_apcer",
]
