import pytest

from facepad import Verifier
from footage import turning
from verifier.attempts import Clock, answer


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def verifier(tmp_path, small, clock):
    return Verifier(tmp_path / "tickets.db", small, clock=clock)


@pytest.fixture(scope="session")
def live_evidence(tmp_path_factory, small, portrait):
    """Of a passive session that ended live. `attempts.answering` gives it another ticket."""
    ticket = Verifier(tmp_path_factory.mktemp("tickets") / "tickets.db", small).issue(challenge=0)
    session = answer(small, ticket, turning(portrait, 100))
    assert session.result.verdict == "live"
    return session.evidence()
