"""Runs a session's steps, built in and plugins' alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from facepad._graph.ops.compose import branch, leaves, select, zeros_like
from facepad._graph.ops.tensor import Tensor
from facepad._graph.session.state import as_tensors
from facepad._graph.stages.findings import Finding, Observation
from facepad._graph.stages.interfaces import SessionStep
from facepad._graph.stages.loaded import LoadedStage
from facepad.errors import PluginError


def initial_states(steps: Sequence[SessionStep]) -> tuple[Any, ...]:
    return tuple(as_tensors(step.initial_state()) for step in steps)


def run_steps(
    steps: Sequence[SessionStep], states: tuple[Any, ...], seen: Observation, has_face: Tensor
) -> tuple[tuple[Any, ...], tuple[Finding, ...]]:
    """A frame without a face changes no state, and finds nothing."""
    next_states, findings = [], []
    for step, state, initial in zip(steps, states, initial_states(steps), strict=True):
        next_state, finding = step.step(
            state if step.outlasts_face else select(seen.is_same_face, state, initial), seen
        )
        next_states.append(next_state)
        findings.append(as_tensors(finding))
    return branch(has_face, (tuple(next_states), tuple(findings)), (states, zeros_like(tuple(findings))))


class PluginStep(SessionStep):
    """A plugin's step, built apart and checked, so that a fault names it."""

    def __init__(self, loaded: LoadedStage[SessionStep]) -> None:
        self._loaded, self.outlasts_face = loaded, loaded.stage.outlasts_face  # type: ignore[misc]

    def initial_state(self) -> Any:
        return self._loaded.stage.initial_state()

    def step(self, state: Any, observation: Observation) -> tuple[Any, Finding]:
        loaded = self._loaded
        next_state, finding = loaded.build(self._step_in_tensors, state, observation)
        for leaf, declared in zip(leaves(next_state), leaves(state), strict=True):
            loaded.expect(
                "each part of its state, as initial_state() declares it,", leaf, declared.shape, declared.dtype
            )
        for name in ("for_live", "for_attack", "tasks", "done"):
            loaded.expect(name, getattr(finding, name), ())
        loaded.require_declared([*finding.advice, *finding.veto])
        for flag in leaves((finding.advice, finding.veto)):
            loaded.expect("each advice and veto", flag, (), np.bool_)
        return next_state, finding

    def _step_in_tensors(self, state: Any, observation: Observation) -> tuple[Any, Finding]:
        given = self._loaded.stage.step(state, observation)
        if not (isinstance(given, tuple) and len(given) == 2 and isinstance(given[1], Finding)):
            raise PluginError(f"The {self._loaded} must give its next state and a Finding from step().")
        next_state, finding = as_tensors(given)
        # Counting a boolean as done is the natural thing to write.
        return self._like(state, next_state), finding._replace(done=finding.done.astype(np.float32))

    def _like(self, declared: Any, state: Any) -> Any:
        """The state with its parts in the declared order."""
        if isinstance(declared, dict) and isinstance(state, dict) and declared.keys() == state.keys():
            return {key: self._like(part, state[key]) for key, part in declared.items()}
        if (
            isinstance(declared, dict)
            or type(declared) is not type(state)
            or len(leaves(declared)) != len(leaves(state))
        ):
            raise PluginError(f"The {self._loaded} must give a state with the same parts as its initial_state().")
        return state
