"""Evidence as untrusted input: its limits, and seeded fuzzing of its parser and decoder."""

import contextlib
import io
import struct
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from facepad import EvidenceError, FacepadError
from facepad._runtime.tickets import MAX_EVIDENCE_BYTES, MAX_FRAME_PIXELS, MAX_FRAMES
from facepad._verifier.evidence import read_evidence
from verifier.attempts import bundle, frames_of

TICKET, SCAN_START = "fp1:0123456789abcdef:1", 316


@pytest.fixture(scope="module")
def jpeg(live_evidence):
    return frames_of(live_evidence)[0][1]


def sized(jpeg, width, height):
    return jpeg[:7] + struct.pack(">HH", height, width) + jpeg[11:]


def tiny(jpeg):
    return sized(jpeg, 16, 16)[: SCAN_START + 60].rstrip(b"\xff") + b"\xff\xd9"


def refusal(content):
    with pytest.raises(EvidenceError) as raised:
        for frame in read_evidence(content).frames:
            frame.decode()
    return raised.value.reason


@given(st.from_regex(r"[ -~]{0,255}", fullmatch=True), st.lists(st.integers(45, 2**26), max_size=20))
def test_what_is_written_as_documented_is_read(jpeg, ticket, gaps):
    frames = [(int(timestamp_ms), jpeg) for timestamp_ms in np.cumsum(gaps)]
    assert read_evidence(bundle(ticket, frames)) == (ticket, frames)


def test_the_limits_are_those_of_the_manual(jpeg):
    frames = [(45 * index, tiny(jpeg)) for index in range(501)]
    assert len(read_evidence(bundle(TICKET, frames[:500])).frames) == 500
    assert refusal(bundle(TICKET, frames)) == refusal(bytes(2_000_001)) == "too_large"
    assert read_evidence(bundle(TICKET, [(0, sized(jpeg, 480, 368)), (45, sized(jpeg, 1024, 16))])).frames


@pytest.mark.parametrize(
    ("width", "height", "reason"),
    [
        (480, 384, "too_large"),
        (1040, 16, "too_large"),
        (65535, 65535, "too_large"),
        (0, 16, "damaged"),
        (17, 16, "damaged"),
    ],
)
def test_a_frames_size_is_checked_before_it_is_decoded(jpeg, width, height, reason):
    with pytest.raises(EvidenceError) as raised:
        read_evidence(bundle(TICKET, [(0, sized(jpeg, width, height))]))
    assert raised.value.reason == reason


@pytest.mark.parametrize("times", [(0, 0), (100, 50), (0, 44)])
def test_frames_must_be_in_order_and_apart(jpeg, times):
    assert refusal(bundle(TICKET, [(time, jpeg) for time in times])) == "damaged"


@pytest.mark.parametrize("options", [{"format": "JPEG"}, {"format": "JPEG", "progressive": True}, {"format": "PNG"}])
def test_no_other_picture_reaches_the_decoder(options):
    Image.new("RGB", (32, 32)).save(file := io.BytesIO(), **options)
    assert refusal(bundle(TICKET, [(0, file.getvalue())])) == "damaged"


def test_a_frame_cannot_carry_a_second_file(jpeg):
    assert refusal(bundle(TICKET, [(0, jpeg + jpeg)])) == refusal(bundle(TICKET, [(0, jpeg + b"<html>")])) == "damaged"


def test_a_newer_format_and_text_are_named(live_evidence):
    with pytest.raises(EvidenceError, match="format 2"):
        read_evidence(b"FPEV\x02" + live_evidence[5:])
    with pytest.raises(FacepadError, match="not str"):
        read_evidence(live_evidence.hex())


def test_a_cut_anywhere_but_between_frames_is_refused(jpeg):
    frames = [(0, tiny(jpeg)), (50, tiny(jpeg))]
    whole, ends = bundle(TICKET, frames), {len(bundle(TICKET, frames[:count])) for count in (0, 1)}
    assert {refusal(whole[:length]) for length in range(len(whole)) if length not in ends} == {"damaged"}


@settings(max_examples=300)
@given(st.binary(max_size=60))
def test_any_bytes_after_the_magic_are_read_or_refused(tail):
    with contextlib.suppress(EvidenceError):
        assert read_evidence(b"FPEV\x01" + tail).frames == []


def mutated(content, rng):
    content = bytearray(content)
    for _ in range(rng.integers(1, 5)):
        place, count = rng.integers(len(content) + 1), rng.choice([1, 1, 1, 2, 4, 40])
        new = [rng.bytes(count), b"\xff" * count, bytes(count), b"", content[place // 2 :][:count]][rng.integers(5)]
        content[place : place + (count if rng.random() < 0.9 else 0)] = new
    return bytes(content)


def test_mutations_give_frames_within_the_limits_or_a_refusal(jpeg):
    rng, original, decoded = np.random.default_rng(0), bundle(TICKET, [(0, tiny(jpeg)), (90, tiny(jpeg))]), 0
    for _ in range(10_000):
        with contextlib.suppress(EvidenceError):
            for frame in read_evidence(mutated(original, rng)).frames:
                assert frame.decode().planes[0].size <= MAX_FRAME_PIXELS
                decoded += 1
    assert decoded > 1000


def test_the_largest_evidence_is_judged_in_little_memory(verifier, jpeg):
    """Its frames would be 130 MB if they were all decoded at once."""
    empty = sized(jpeg, 480, 368)[:SCAN_START].ljust(MAX_EVIDENCE_BYTES // MAX_FRAMES - 12, b"\0") + b"\xff\xd9"
    evidence = bundle(verifier.issue(), [(45 * index, empty) for index in range(MAX_FRAMES)])
    tracemalloc.start()
    try:
        found, peak_bytes = verifier.verify(evidence), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (found.verdict, found.reason) == ("undecided", "no_face")
    assert peak_bytes < 10_000_000
