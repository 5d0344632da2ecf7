"""Tickets, and what the server believes."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from facepad import Action, Challenge, EvidenceError, FacepadError, Frame, Pipeline, Verifier
from facepad._runtime.session import session_settings
from facepad._runtime.tickets import ticket_settings
from verifier.attempts import answering, bundle, frames_of

HERE = Path(__file__).parent


def outcome(verifier, evidence, **options):
    try:
        return verifier.verify(evidence, **options).reason
    except EvidenceError as error:
        return error.reason


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.builds(
        Challenge, st.integers(1, 8), st.lists(st.sampled_from(Action), min_size=1), st.floats(1, 6e5), st.integers()
    ),
    st.none() | st.floats(1, 864e5),
    st.floats(0, 100),
)
def test_a_ticket_carries_its_settings(verifier, small, challenge, timeout_ms, strictness):
    ticket = verifier.issue(challenge=challenge, timeout_ms=timeout_ms, strictness=strictness)
    expected = session_settings(small.manifest.limits, challenge, timeout_ms, strictness, False)
    expected[9] = 1
    assert ticket_settings(ticket, small.manifest) == pytest.approx(expected, rel=0, abs=1e-6)


def test_each_ticket_has_its_own_name_and_seed(verifier, small):
    tickets = [verifier.issue() for _ in range(20)]
    assert len({ticket.split(":")[1] for ticket in tickets}) == 20
    assert len({ticket_settings(ticket, small.manifest)[6] for ticket in tickets}) == 20


def test_a_ticket_is_used_once_also_after_a_restart(verifier, tmp_path, small, clock, live_evidence):
    evidence = answering(verifier.issue(challenge=0), live_evidence)
    restarted = [Verifier(tmp_path / "tickets.db", small, clock=clock) for _ in range(2)]
    assert [outcome(each, evidence) for each in restarted] == ["looks_live", "used_ticket"]


def test_a_failed_attempt_uses_its_ticket_up(verifier, live_evidence):
    ticket = verifier.issue(challenge=0)
    assert verifier.verify(bundle(ticket, [])).best_frame is None
    assert outcome(verifier, answering(ticket, live_evidence)) == "used_ticket"


SPEND_ALL = """
import contextlib, sys
from facepad import EvidenceError
from facepad._verifier.ledger import Ledger
ledger = Ledger(sys.argv[1])
print(flush=True)
for ticket in input().split():
    with contextlib.suppress(EvidenceError):
        ledger.spend(ticket, 0)
        print(ticket)
"""


def test_of_racing_processes_one_gets_each_ticket(verifier, tmp_path):
    tickets, command = [verifier.issue() for _ in range(30)], [sys.executable, "-c", SPEND_ALL, tmp_path / "tickets.db"]
    racers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert [racer.stdout.readline() for racer in racers] == ["\n"] * 3
    with ThreadPoolExecutor(3) as pool:
        spent = "".join(pool.map(lambda racer: racer.communicate(" ".join(tickets))[0], racers))
    assert sorted(spent.split()) == sorted(tickets)


def test_of_racing_threads_one_gets_the_verdict(verifier, live_evidence):
    evidence = answering(verifier.issue(challenge=0, lifetime_s=9999), live_evidence)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(outcome, [verifier] * 4, [evidence] * 4)) == ["looks_live"] + ["used_ticket"] * 3


@pytest.mark.parametrize(
    ("age_s", "expected"), [(-5, "too_long"), (0.2, "too_long"), (179, "looks_live"), (181, "expired_ticket")]
)
def test_evidence_must_fit_its_tickets_age(verifier, clock, live_evidence, age_s, expected):
    ticket, clock.step = verifier.issue(challenge=0), age_s
    assert outcome(verifier, answering(ticket, live_evidence)) == expected


def test_old_tickets_are_dropped(verifier, clock):
    ticket, clock.step = verifier.issue(), 4000
    verifier.issue()
    assert outcome(verifier, bundle(ticket, [])) == "unknown_ticket"


def test_the_app_cannot_drop_the_challenge(verifier, live_evidence):
    ticket = verifier.issue()
    passive = ticket.rpartition(":")[0] + ":1,0,0,0,0,0,0,0,0,1"
    assert outcome(verifier, answering(passive, live_evidence)) == "unknown_ticket"
    assert verifier.verify(answering(ticket, live_evidence)).verdict == "undecided"


def test_another_users_evidence_is_refused_and_not_used_up(verifier, live_evidence):
    mine, theirs = verifier.issue(challenge=0), verifier.issue(challenge=0)
    evidence = answering(theirs, live_evidence)
    assert [outcome(verifier, evidence, ticket=ticket) for ticket in (mine, "", theirs)] == [
        *["wrong_ticket"] * 2,
        "looks_live",
    ]


def test_one_frame_repeated_is_not_live(verifier, live_evidence):
    jpeg = frames_of(live_evidence)[-1][1]
    evidence = bundle(verifier.issue(challenge=0), [(100 * index, jpeg) for index in range(30)])
    assert verifier.verify(evidence).verdict == "undecided"


def test_a_template_lets_only_its_owner_pass(verifier, small, portrait, shared, live_evidence):
    owner = small.check(Frame.from_rgb(portrait), enroll=True).template
    stranger = small.check(shared / "data/london/001/neutral_front.jpg", enroll=True).template
    found = [
        verifier.verify(answering(verifier.issue(challenge=0), live_evidence), template=t) for t in (owner, stranger)
    ]
    assert [(each.verdict, each.reason) for each in found] == [("live", "looks_live"), ("undecided", "no_match")]
    with pytest.raises(TypeError):
        bool(found[1])


def test_the_servers_own_mistake_does_not_use_the_ticket_up(verifier, live_evidence):
    evidence = answering(verifier.issue(challenge=0), live_evidence)
    for template in ([], b""):
        with pytest.raises(FacepadError, match="enrol the person"):
            verifier.verify(evidence, template=template)
    assert outcome(verifier, evidence) == "looks_live"


def test_the_file_is_private_and_holds_no_ticket_or_face(verifier, tmp_path, live_evidence):
    ticket = verifier.issue(challenge=0)
    verifier.verify(answering(ticket, live_evidence))
    [file] = tmp_path.iterdir()
    assert file.stat().st_mode & 0o077 == 0 and file.stat().st_size < 20_000
    assert ticket.split(":")[1].encode() not in file.read_bytes()


def test_a_file_of_another_kind_is_left_alone(tmp_path, small):
    gallery, text = Path(shutil.copy(HERE.parent / "matching/gallery-format-1.db", tmp_path)), tmp_path / "notes.txt"
    text.write_text("not a database")
    for path in (gallery, text):
        before = path.read_bytes()
        with pytest.raises(FacepadError, match=path.name):
            Verifier(path, small)
        assert path.read_bytes() == before


def test_a_newer_file_is_refused(verifier, tmp_path, small):
    with contextlib.closing(sqlite3.connect(tmp_path / "tickets.db")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(FacepadError, match="upgrade"):
        Verifier(tmp_path / "tickets.db", small)


@pytest.mark.parametrize("options", [{"challenge": None}, {"challenge": 9}, {"lifetime_s": 0}, {"strictness": -1}])
def test_a_bad_option_is_refused(verifier, options):
    with pytest.raises(FacepadError):
        verifier.issue(**options)


def test_an_old_model_is_refused_at_once(tmp_path):
    with pytest.raises(FacepadError, match="too old"):
        Verifier(tmp_path / "tickets.db", Pipeline.load(HERE.parent / "core/model-format-2.onnx"))
