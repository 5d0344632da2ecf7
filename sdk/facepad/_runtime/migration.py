"""Model files of format 1, made to answer as those of format 2 do."""

from facepad._runtime.manifest import Manifest, code_names
from facepad.codes import Reason

_FORMAT_1_REASONS = list(Reason)[:29]
# In format 1, the reasons from hold_still on are prompts, which give way to ended_early when the frames run out.
_ADDED_OUTPUTS = f"""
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


def format_1_upgrade() -> bytes:
    """Return what a host appends to a file of format 1 as it loads it: protocol buffers merge when they are joined."""
    import onnx.parser

    added = Manifest([], {}, codes=code_names(_FORMAT_1_REASONS)).to_metadata()
    upgrade = onnx.ModelProto(graph=onnx.parser.parse_graph(_ADDED_OUTPUTS))
    onnx.helper.set_model_props(upgrade, {key: added[key] for key in ("facepad.guidance", "facepad.limits")})
    return upgrade.SerializeToString()
