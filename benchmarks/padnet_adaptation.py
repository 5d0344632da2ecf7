"""What `facepad train` gains over the built-in model. Every model that is fitted here is thrown away."""

import time

import numpy as np
from padnet_captures import Numbers, Scored, as_scores, captures, print_row

import facepad
from facepad._data.folds import subject_splits
from facepad._data.runner import Runner
from facepad._data.samples import Sample
from facepad._data.simulated import simulated_samples
from facepad._graph.stages.registry import Registry
from facepad._training.fitting import Learner
from facepad._training.train import stages_to_fit

RUNNER = Runner(jobs=1, notify=lambda _: None)
FOLDS = 4


def held_out_scores(learner: Learner, samples: list[Sample], *, from_live_only: bool) -> Numbers:
    """Each sample's score from a model that was fitted on the other folds' subjects."""
    pool = samples
    if from_live_only:
        pool = [sample for sample in samples if sample.is_live] + simulated_samples(samples, seed=0)
    scores = {}
    for _, held_out in subject_splits(samples, FOLDS, seed=0):
        unseen = {sample.subject for sample in held_out}
        fitted = learner.fit([sample for sample in pool if sample.subject not in unseen])
        scores |= {c.sample: c.outputs["score"][0] for c in fitted.scored(learner.clips(held_out)) if c.outputs}
    return as_scores(map(scores.get, samples))


if __name__ == "__main__":
    built_in = facepad.Pipeline.load()
    print_row("set", "model", "EER", "difference from the built-in model")
    for name in ("nuaa", "webcam"):
        samples = captures(name)
        scored, baseline = Scored(samples), as_scores(built_in.check(sample.path).score for sample in samples)
        print_row(name, "built in", scored.eer(baseline), "")
        for features in (["padnet"], ["padnet", "color-lbp"]):
            learner = Learner(stages_to_fit(Registry(), None, None, features, None, "none"), RUNNER, 1, seed=0)
            for from_live_only in (False, True):
                scores = held_out_scores(learner, samples, from_live_only=from_live_only)
                model = " + ".join(features) + (", simulated attacks" if from_live_only else ", real attacks")
                print_row(
                    name, model, scored.eer(scores), scored.eer(scores, np.where(np.isnan(scores), np.nan, baseline))
                )

    clips, start = captures("video"), time.process_time()
    facepad.train(clips, runner=RUNNER)
    print(f"Training on {len(clips)} clips took {time.process_time() - start:.0f} s of one core.")
