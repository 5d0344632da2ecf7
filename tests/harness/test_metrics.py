import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve

from facepad.evaluation import evaluate_scores, metrics
from facepad.evaluation.pad.score_files import read_scores
from facepad.evaluation.protocols.oulu_npu.rules import SUBSETS, controls_of, folds_of

# Few distinct values, so that ties are common.
scores = st.lists(st.integers(-6, 6).map(float), min_size=1, max_size=40)


def labelled(live, attacks):
    return [1] * len(live) + [0] * len(attacks), live + attacks


@given(scores, scores)
def test_curve_auc_and_eer_agree_with_scikit_learn(live, attacks):
    false_accepts, true_accepts, _ = roc_curve(*labelled(live, attacks), drop_intermediate=False)
    ours = metrics.curve(live, attacks)
    assert ours.false_accepts == pytest.approx(false_accepts[::-1])
    assert ours.false_rejects == pytest.approx(1 - true_accepts[::-1])
    assert metrics.auc(live, attacks) == pytest.approx(roc_auc_score(*labelled(live, attacks)))
    gaps = np.abs(false_accepts - (1 - true_accepts))
    closest = ((false_accepts + 1 - true_accepts) / 2)[np.isclose(gaps, gaps.min())]
    assert np.isclose(closest, metrics.eer(live, attacks)).any()
    assert metrics.hter(live, attacks, metrics.equal_error_threshold(live, attacks)) == pytest.approx(
        metrics.eer(live, attacks)
    )
    assert metrics.tpr_at_fpr(live, attacks, 0.25) == pytest.approx(true_accepts[false_accepts <= 0.25].max())


@given(scores, scores, st.integers(-6, 6))
def test_rates_agree_with_scikit_learn(live, attacks, threshold):
    truth, values = labelled(live, attacks)
    matrix = confusion_matrix(truth, np.greater(values, threshold).astype(int), normalize="true")
    assert metrics.apcer(attacks, threshold) == pytest.approx(matrix[0, 1])
    assert metrics.bpcer(live, threshold) == pytest.approx(matrix[1, 0])
    assert metrics.hter(live, attacks, threshold) == pytest.approx((matrix[0, 1] + matrix[1, 0]) / 2)


@given(scores, scores, scores, st.sampled_from([0, 0.05, 0.3]))
def test_bpcer_at_apcer_is_the_best_of_every_threshold(live, prints, replays, target):
    attacks = {"print": prints, "replay": replays}
    allowed = [t for t in range(-7, 7) if metrics.worst_apcer(attacks, t) <= target]
    assert metrics.bpcer_at_apcer(live, attacks, target) == min(metrics.bpcer(live, t) for t in allowed)


@pytest.mark.parametrize(("errors", "total"), [(0, 10), (3, 10), (10, 10), (7, 480)])
def test_exact_interval_agrees_with_scipy(errors, total):
    assert metrics.exact_interval(errors, total) == pytest.approx(tuple(binomtest(errors, total).proportion_ci()))


def test_bootstrap_is_wider_when_the_errors_are_one_subjects():
    def rate(sums):
        return sums[0] / sums[1]

    assert metrics.bootstrap_interval(rate, [[10, 100]] * 10) == pytest.approx((0.1, 0.1))
    # The subject is drawn Binomial(10, 0.1) times, whose 97.5th percentile is 3.
    assert metrics.bootstrap_interval(rate, [[100, 100]] + [[0, 100]] * 9) == pytest.approx((0, 0.3))


def test_the_worst_type_of_attack_counts():
    attacks = {"print": [0] * 90, "replay": [0] * 5 + [1] * 5}
    assert metrics.worst_apcer(attacks, 0.5) == 0.5
    assert metrics.acer([1], attacks, 0.5) == 0.25


def test_no_score_is_counted_apart():
    assert metrics.bpcer([1, 0, math.nan, math.nan], 0.5) == 0.5
    assert metrics.non_response_rate([1, 0, math.nan, math.nan]) == 0.5
    for rate in (metrics.eer([], [1]), metrics.auc([math.nan], [1]), metrics.apcer([], 0), metrics.auc([], [])):
        assert math.isnan(rate)


def test_a_constant_score_is_chance():
    assert metrics.eer([1] * 5, [1] * 5) == metrics.auc([1] * 5, [1] * 5) == 0.5


TABLE_II = {
    1: [(240, 960), (180, 720), (120, 480)],
    2: [(360, 720), (270, 540), (360, 720)],
    3: [(300, 1200), (225, 900), (60, 240)],
    4: [(200, 400), (150, 300), (20, 40)],
}


@pytest.mark.parametrize("protocol", TABLE_II)
def test_the_lists_have_the_papers_counts(protocol):
    assert len(folds_of(protocol)) == (6 if protocol > 2 else 1)
    for rule in folds_of(protocol):
        kinds = [[video.kind == "live" for video in rule.videos(subset)] for subset in SUBSETS]
        assert [(sum(live), len(live) - sum(live)) for live in kinds] == TABLE_II[protocol]


@pytest.mark.parametrize(("protocol", "part"), [(1, "session"), (2, "file"), (3, "phone")])
def test_controls_train_on_the_test_conditions(protocol, part):
    for control, rule in zip(controls_of(protocol), folds_of(protocol), strict=True):
        assert control.videos("test") == rule.videos("test")
        assert {getattr(v, part) for v in control.videos("train")} == {getattr(v, part) for v in rule.videos("test")}


def test_the_published_working_point(shared):
    trials = read_scores(shared / "data/oulu-scores/auxiliary_dev.txt")
    point = metrics.working_point([trial.score for trial in trials], [trial.is_live for trial in trials])
    assert point == pytest.approx((-0.4504177, 0.0426716), abs=1e-7)


@pytest.mark.parametrize("system", ["quality", "auxiliary"])
def test_real_scores_give_every_expected_figure(shared, system):
    folder = shared / "data/oulu-scores"
    expected = {key: row for key, row in json.loads((folder / "expected.json").read_text()).items() if system in key}
    for protocol in TABLE_II:
        files = (folder / f"{system}_{subset}.txt" for subset in ("dev", "test"))
        figures = evaluate_scores(*files, oulu_protocol=protocol).figures
        rows = [expected.pop(f"{system}/{fold['name'].title().replace('-', '_')}") for fold in figures["folds"]]
        for fold, row in zip(figures["folds"], rows, strict=True):
            rates = {name: fold[name] for name in ("dev_eer", "apcer", "bpcer", "acer")} | {"acer_pooled": fold["hter"]}
            rates |= {f"apcer_{kind}": rate for kind, rate in fold["apcer_by_type"].items()}
            counts = {"n_dev": fold["dev_total"] - fold["dev_no_score"], "n_test": fold["total"] - fold["no_score"]}
            ours = {name: 100 * rate for name, rate in rates.items()} | counts | {"threshold": row["threshold"]}
            assert ours == pytest.approx(row, abs=1e-4)
            assert fold["threshold"] == row["threshold"]
        if protocol > 2:
            acers = [row["acer"] / 100 for row in rows]
            assert [figures["acer"], figures["acer_std"]] == pytest.approx(
                [np.mean(acers), np.std(acers, ddof=1)], 1e-4
            )
    assert not expected
