"""The built-in model beside Silent-Face on the measurement captures, and the choice of its two thresholds."""

import numpy as np
from padnet_captures import Numbers, Scored, as_scores, captures, print_row

import facepad
from facepad._training.thresholds import threshold_for

ATTACKS_AS_LIVE, LIVE_AS_ATTACK = 0.02, 0.01
"""The aims are inside the 3% that is promised, as a threshold does worse on sources that did not set it."""


def choose_thresholds(scores: Numbers, is_live: Numbers) -> tuple[float, float]:
    """For live and for attack, from the frames that pass the quality gates."""
    lives, attacks = (scores[(is_live == wanted) & ~np.isnan(scores)] for wanted in (True, False))
    live, attack = threshold_for(ATTACKS_AS_LIVE, [attacks], lives), -threshold_for(LIVE_AS_ATTACK, [-lives], -attacks)
    return max(live, attack), min(live, attack)


if __name__ == "__main__":
    pipeline, webcam = facepad.Pipeline.load(), captures("webcam")
    samples = webcam + captures("nuaa")
    results, everyone = [pipeline.check(sample.path) for sample in samples], Scored(samples)
    scores, verdicts = as_scores(r.score for r in results), np.array([r.verdict for r in results])
    peer = as_scores(float(sample.columns["silent_face"]) for sample in samples)
    paired = np.where(np.isnan(scores), np.nan, peer)
    sets = {"webcam": slice(len(webcam)), "nuaa": slice(len(webcam), None)}

    print_row("set", "frames with a face", "EER of padnet", "of Silent-Face", "difference")
    for name, rows in sets.items():
        scored, ours, theirs = Scored(samples[rows]), scores[rows], paired[rows]
        print_row(name, np.isfinite(ours).sum(), scored.eer(ours), scored.eer(theirs), scored.eer(ours, theirs))

    judged = np.where([r.reason in ("looks_live", "looks_like_attack", "uncertain") for r in results], scores, np.nan)
    rests = (everyone.subjects != subject for subject in everyone.subjects)
    live, attack = np.transpose([choose_thresholds(judged[rest], everyone.is_live[rest]) for rest in rests])
    print("\nChosen on every source: live {:.3f}, attack {:.3f}".format(*choose_thresholds(judged, everyone.is_live)))
    print_row("set", "thresholds", "attacks that come out live", "live as attack", "live as live")
    for name, rows in sets.items():
        scored = Scored(samples[rows])
        for choice, as_live, as_attack in [
            ("as shipped", verdicts == "live", verdicts == "attack"),
            ("chosen without the source", judged > live, judged < attack),
            ("Silent-Face at 0.5", peer > 0.5, peer <= 0.5),
        ]:
            as_live, as_attack = as_live[rows], as_attack[rows]
            print_row(
                name, choice, scored.share(as_live, False), scored.share(as_attack, True), scored.share(as_live, True)
            )

    print("\nSessions")
    for clip in captures("video"):
        result = pipeline.check_video(clip.path)
        print_row(clip.name, result.verdict, result.reason)
