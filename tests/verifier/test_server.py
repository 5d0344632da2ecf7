"""`facepad serve`, with real requests."""

import base64
import io
import json
import time

import pytest
from PIL import Image

from facepad import Frame
from facepad._verifier.guard import MAX_BODY_BYTES
from verifier.attempts import answering, frames_of
from verifier.serving import API_KEY, serving


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def server(folder, small):
    with serving(folder, "--recipe", "small") as running:
        yield running
    # Without mobilefacenet's weights, one line names the matcher that stands in.
    assert [line for line in running.log.read_text().splitlines() if not line.startswith("The matcher is ")] == []
    assert sorted(file.name for file in folder.iterdir()) == ["server.log", "tickets.db"]


@pytest.fixture(scope="module")
def answers(server, live_evidence):
    """Evidence for tickets that are old enough for it."""
    tickets = [server.post("/issue", challenge=0)["ticket"] for _ in range(6)]
    time.sleep(frames_of(live_evidence)[-1][0] / 1000)
    return ((ticket, answering(ticket, live_evidence)) for ticket in tickets)


def refusal(server, path, body, **options):
    status, answer = server.request("POST", path, body, **options)
    assert answer.keys() == {"error", "message"} and len(answer["message"]) < 400
    return status, answer["error"]


def test_it_listens_on_loopback_and_is_healthy(server, small):
    assert server.url.startswith("http://127.0.0.1:")
    assert server.request("GET", "/health", key=None) == (200, {"model_sha256": small.sha256})


def test_it_is_not_healthy_without_its_tickets(server, folder):
    moved = (folder / "tickets.db").rename(folder / "moved.db")
    answers = server.request("GET", "/health"), server.request("POST", "/issue")
    moved.rename(folder / "tickets.db")
    assert [(status, answer["error"]) for status, answer in answers] == [(503, "unavailable")] * 2


def test_evidence_is_verified_once(server, answers):
    ticket, evidence = next(answers)
    found = server.post("/verify", evidence=evidence, ticket=ticket)
    assert (found["verdict"], found["reason"], found["ticket"]) == ("live", "looks_live", ticket)
    assert base64.b64decode(found["best_frame"]) in dict(frames_of(evidence)).values()
    assert refusal(server, "/verify", {"evidence": evidence}) == (422, "used_ticket")


def as_jpeg(rgb):
    Image.fromarray(rgb).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def test_two_pictures_are_compared(server, small, portrait, shared):
    photo, stranger = as_jpeg(portrait), (shared / "data/london/001/neutral_front.jpg").read_bytes()
    same, other = (server.post("/compare", first=photo, second=each) for each in (as_jpeg(portrait[:, ::-1]), stranger))
    assert (same["match"], other["match"]) == (True, False)
    assert other["similarity"] == pytest.approx(small.compare(photo, stranger).similarity, abs=1e-5)


def test_an_unfit_picture_is_named(server, portrait):
    status, answer = server.request("POST", "/compare", {"first": as_jpeg(portrait), "second": as_jpeg(portrait * 0)})
    assert status == 422 and "the second picture" in answer["message"]


def test_evidence_is_matched_with_an_enrolled_photo(server, answers, small, portrait):
    template = server.post("/enroll", picture=as_jpeg(portrait))["template"]
    found = server.post("/verify", evidence=next(answers)[1], templates=[template])
    assert found["verdict"] == "live" and found["similarity"] > small.manifest.matcher["threshold"]


@pytest.mark.parametrize("encode", [base64.encodebytes, lambda content: base64.urlsafe_b64encode(content).rstrip(b"=")])
def test_base64_may_be_as_any_language_writes_it(server, answers, encode):
    assert server.post("/verify", evidence=encode(next(answers)[1]).decode())["verdict"] == "live"


def test_a_ticket_asks_for_a_challenge_unless_told_otherwise(server, small, portrait):
    def first_result(body):
        return small.session(ticket=server.request("POST", "/issue", body)[1]["ticket"]).update(
            Frame.from_rgb(portrait), 0
        )

    assert first_result(None).step_count == first_result({}).step_count == 3
    asked = first_result({"challenge": 1, "actions": ["nod"], "timeout_ms": 7000})
    assert (asked.step_count, asked.time_left_ms) == (1, 7000)


@pytest.mark.parametrize("key", [None, "wrong", API_KEY[:-1], API_KEY + "x", "é" * 20])
@pytest.mark.parametrize("path", ["/issue", "/verify", "/enroll", "/compare", "/health/../issue"])
def test_the_key_is_needed(server, path, key):
    assert refusal(server, path, {}, key=key) == (401, "unauthorized")


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/issue", {"challenge": 9}),
        ("/issue", {"challenge": False}),
        ("/issue", {"actions": []}),
        ("/issue", {"lifetime_s": float("nan")}),
        ("/issue", {"seed": 1}),
        ("/enroll", {"picture": b"selfie.jpg"}),
        ("/verify", "{"),
        ("/verify", b"FPEV\xff" * 999),
        ("/verify", {"evidence": 5}),
        ("/verify", {"evidence": "not base64!" * 999}),
        ("/verify", {"evidence": b"", "templates": []}),
        ("/verify", {"evidence": b"", "templates": None}),
        ("/verify", {"evidence": b"", "ticket": None}),
        ("/verify", {"evidence": b"", "templates": [b"short"]}),
        ("/verify", {"evidence": b"", "template": b"misspelt" * 999}),
        ("/verify", {"evidence": b"", "\ud800" * 999: 1}),
    ],
    ids=range(16),
)
def test_a_bad_request_is_named_and_not_repeated(server, path, body):
    assert refusal(server, path, body)[1] == "bad_request"


def test_a_large_body_is_refused_before_it_is_sent(server):
    with server.connect() as connection:
        headers = {"Authorization": f"Bearer {API_KEY}", "Content-Length": str(MAX_BODY_BYTES + 1)}
        connection.request("POST", "/verify", headers=headers)
        response = connection.getresponse()
        assert (response.status, json.load(response)["error"]) == (413, "too_large")


def test_a_large_body_of_unknown_length_is_refused(server):
    assert refusal(server, "/verify", iter([b" " * MAX_BODY_BYTES, b" "])) == (413, "too_large")


def test_openapi_describes_each_call_and_its_key(server):
    paths = server.request("GET", "/openapi.json", key=None)[1]["paths"]
    calls = {call["operationId"]: "security" in call for path in paths.values() for call in path.values()}
    assert calls == {"issue": True, "verify": True, "enroll": True, "compare": True, "health": False}


@pytest.mark.parametrize("key", ["", "short"])
def test_it_does_not_start_without_a_key(cli, tmp_path, key):
    assert "FACEPAD_API_KEY" in cli("serve", status=1, env={"FACEPAD_API_KEY": key}, cwd=tmp_path).stderr
