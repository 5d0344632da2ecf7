"""Model files of earlier formats, made to answer as those of the current one do."""

from itertools import accumulate

from facepad._runtime.manifest import Manifest, code_names
from facepad.codes import Reason, Setting

# In format 1, the reasons from hold_still on are prompts, which give way to ended_early when the frames run out.
_ADDED_IN_2 = f"""
upgrade () => (int32 finish_reason, int32 is_best_frame) {{
    hold_still = Constant <value = int32 {{{Reason.HOLD_STILL.code}}}> ()
    ended_early = Constant <value = int32 {{{Reason.ENDED_EARLY.code}}}> ()
    bad_timestamp = Constant <value = int32 {{{Reason.BAD_TIMESTAMP.code}}}> ()
    is_final = Cast <to = 9> (final)
    is_fault = Less (reason, hold_still)
    keeps_reason = Or (is_final, is_fault)
    finish_reason = Where (keeps_reason, reason, ended_early)

    now_ms = Squeeze (timestamp_ms)
    is_now = Equal (best_timestamp_ms, now_ms)
    is_ignored = Equal (reason, bad_timestamp)
    is_counted = Not (is_ignored)
    is_best = And (is_now, is_counted)
    is_best_frame = Cast <to = 6> (is_best)
}}
"""
_ADDED_IN_3 = """
upgrade () => (
    int32 cause, int32 keeps_template, int32 step, int32 step_count, float time_left_ms, uint8[0] evidence,
    int32 restarts_evidence
) {
    cause = Identity (finish_reason)
    keeps_template = Identity (is_best_frame)
    step = Constant <value = int32 {0}> ()
    step_count = Constant <value = int32 {0}> ()
    time_left_ms = Constant <value = float {nan}> ()
    evidence = Constant <value = uint8[0] {}> ()
    restarts_evidence = Constant <value = int32 {0}> ()
}
"""


def model_upgrades() -> list[bytes]:
    """Return what a host appends to a file of format 1, 2 and so on: protocol buffers merge when they are joined."""
    import onnx.parser

    steps = [onnx.ModelProto(graph=onnx.parser.parse_graph(added)) for added in (_ADDED_IN_2, _ADDED_IN_3)]
    codes = code_names(list(Reason)[:29]) | {"settings": [*map(str, Setting)][:9]}
    metadata = Manifest([], {}, codes=codes).to_metadata()
    onnx.helper.set_model_props(steps[0], {key: metadata[key] for key in ("facepad.guidance", "facepad.limits")})
    return [*accumulate((step.SerializeToString() for step in steps[::-1]), lambda later, step: step + later)][::-1]
