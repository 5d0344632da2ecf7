"""The abbreviations that reports use."""

import re
from collections.abc import Iterable

_TERMS = {
    "APCER": "attack presentation classification error rate: the share of attacks that are accepted",
    "BPCER": "bona fide presentation classification error rate: the share of live faces that are rejected",
    "ACER": "average classification error rate: the mean of BPCER and the APCER of the worst type of attack",
    "HTER": "half total error rate: the mean of BPCER and the APCER of all attacks pooled",
    "EER": "equal error rate: the error rate at the threshold where both kinds of error are equally common",
    "AUC": "area under the ROC curve: 100% is perfect, and 50% is chance",
    "TPR": "true positive rate: the share of live faces that are accepted",
    "FPR": "false positive rate: the share of all attacks, pooled, that are accepted",
    "APNRR": "attack presentation non-response rate: the share of attacks with no score",
    "BPNRR": "bona fide presentation non-response rate: the share of live faces with no score",
    "VR": "verification rate: the share of pairs of one person that match",
    "FAR": "false accept rate: the share of pairs of two people that match",
    "CMC": "cumulative match characteristic: how often the right person is within each rank",
    "DET": "detection error trade-off: one error rate against the other, over all thresholds",
    "ROC": "receiver operating characteristic: right accepts against wrong ones, over all thresholds",
    "Dev": "development set: the files that set the threshold",
    "std": "standard deviation over the folds",
}


def terms_in(texts: Iterable[str]) -> dict[str, str]:
    """The meaning of each abbreviation that the texts use, or that those meanings do."""
    words = set(re.findall(r"\w+", " ".join(texts)))
    words |= set(re.findall(r"\w+", " ".join(_TERMS.get(word, "") for word in words)))
    return {term: meaning for term, meaning in _TERMS.items() if term in words}
