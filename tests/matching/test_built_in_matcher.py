"""Which matcher a built-in model has: the learned one, its fallback, or the one that made a gallery."""

import dataclasses
import http.server
import threading

import pytest
from PIL import Image

import facepad
from facepad._frames.samples import portrait
from facepad._gallery.store import transaction
from facepad._graph.stages.loaded import LoadedStage, identity
from facepad._runtime.templates import unwrap
from facepad.errors import InputError
from facepad.plugin import Choice, Registry
from facepad_plugins.mobilefacenet import NETWORK, MobileFaceNet

RELEASED = {"relight3d": "relight3d-702e148a778fcc8c", "sface": "sface-e7125ba6719bcf15"}
"""The identities that users' galleries hold. Never change them."""


@pytest.fixture
def refused_downloads(empty_cache, monkeypatch, tmp_path):
    """A first run without the matcher's weights, behind a proxy that refuses everything. It lists the attempts."""
    attempts = []

    class Proxy(http.server.BaseHTTPRequestHandler):
        def do_CONNECT(self):
            attempts.append(self.path)
            self.send_error(403)

    (tmp_path / "weights" / NETWORK.file_name).unlink(missing_ok=True)
    with http.server.HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{proxy.server_port}"
        for name, value in (empty_cache | {"https_proxy": address, "no_proxy": "localhost"}).items():
            monkeypatch.setenv(name, value)
        yield attempts
        proxy.shutdown()


def test_relight3d_stands_in_until_the_weights_are_fetched(request, run, cli, caplog, monkeypatch, tmp_path):
    weights = NETWORK.path().exists() and NETWORK.read()
    attempts, small = request.getfixturevalue("refused_downloads"), ("--recipe", "small")
    Image.fromarray(portrait()).save(photo := tmp_path / "me.png")
    assert not cli("check", photo, *small).stderr and len(attempts) == 1
    [notice] = cli("enroll", "me", photo, photo, "--gallery", tmp_path / "people.db", *small).stderr.splitlines()
    assert "relight3d" in notice and "facepad weights fetch" in notice
    for command in (["compare", photo, photo], ["export", "--target", "onnx", "-o", tmp_path / "out"]):
        caplog.clear()
        run(*command, *small)
        assert caplog.messages == [notice]
    assert len(attempts) == 1

    assert "403" in run("weights", "fetch", *small, status=1).stderr and len(attempts) == 2
    assert facepad.Pipeline.load(recipe="small").manifest.matcher["id"] == RELEASED["relight3d"]
    if not weights:
        pytest.skip("the rest needs mobilefacenet's weights")
    monkeypatch.setattr(MobileFaceNet, "weights", (dataclasses.replace(NETWORK, source=lambda: weights),))
    run("weights", "fetch", *small)
    caplog.clear()
    assert facepad.Pipeline.load(recipe="small").manifest.matcher["id"].startswith("mobilefacenet-")
    assert run("identify", photo, "--gallery", tmp_path / "people.db", *small, "--json").lines()[0]["match"] == "me"
    assert not caplog.messages


@pytest.mark.parametrize("name", RELEASED)
def test_the_released_matchers_keep_their_identities(name):
    choices = {"detector": "mediapipe-face", "matcher": name}
    stages = [LoadedStage.create(kind, Choice(chosen), Registry()) for kind, chosen in choices.items()]
    assert f"{name}-{identity(*stages)}" == RELEASED[name]


def test_a_released_gallery_and_its_bare_templates_still_work(run, small, london, tmp_path):
    old = facepad.Pipeline.load(recipe="small", matcher="relight3d")
    bare, probe = unwrap(old.enroll(london[0] / "neutral_front.jpg"), old.manifest), london[0] / "smiling_front.jpg"
    with transaction(tmp_path / "people.db", write=True, create=True) as store:
        store.add("ada", [bare], RELEASED["relight3d"], 576)
    gallery = facepad.Gallery(tmp_path / "people.db", small)
    gallery.enroll("bo", london[1] / "neutral_front.jpg")
    assert gallery.verify("ada", probe) and {person.matcher for person in gallery.people()} == {RELEASED["relight3d"]}
    assert facepad.Gallery(gallery.path, small).pipeline is gallery.pipeline
    run("export", "--target", "onnx", "--feature", "padnet", "--gallery", gallery.path, "-o", tmp_path / "out")
    assert RELEASED["relight3d"] in (tmp_path / "out/gallery.tsv").read_text()

    assert old.check(probe, templates=[bare]).verdict == "live"
    for template in (bare, *gallery.templates("ada"), bare[: small.manifest.template_bytes]):
        with pytest.raises(InputError, match=r"Pipeline\.load\(matcher="):
            small.check(probe, templates=[template])
