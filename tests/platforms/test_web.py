"""The demo page as its user meets it, on nginx. Each state is saved as a picture in pytest's temporary folder."""

import re
import shutil

import cv2
import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from facepad.codes import OVAL_WIDTH, Action, Reason
from harness import manual
from platforms.browser import chromium, firefox, need_browser, serving, webkit
from platforms.material import PRINT, handheld, picture

SCREENS = {"phone": (360, 640), "desktop": (1280, 720)}
ENROLLED = 'document.querySelector("#verify").ariaDisabled === "false"'


class Demo:
    def __init__(self, page, address, pictures=None):
        self.page, self._pictures = page, pictures
        page.open(address)

    def text(self, name):
        return self.page.run("return document.getElementById(name).textContent", name=name)

    def ending(self):
        self.page.wait("document.body.dataset.state !== 'working' && document.querySelector('#cancel').hidden")
        return self.text("title")

    def choose(self, button):
        self.page.element(f"#{button}").click()
        return self.ending()

    def hold(self, button, condition):
        """Starts a check, and stops its film when `condition` is true."""
        self.page.run(f"camera.holds = () => {condition}")
        self.page.element(f"#{button}").click()
        self.page.wait("camera.holds() && document.body.dataset.state === 'camera'")

    def press(self, key):
        ActionChains(self.page.driver).send_keys(key).perform()

    def focus(self):
        return self.page.run("return document.activeElement.id")

    def shows_no_face(self):
        return self.page.run("""
            const isOff = (window.camera?.streams ?? []).every((stream) => !stream.active);
            return isOff && !video.srcObject && video.videoWidth === 0""")

    def look(self, state):
        """On each screen, the message, the preview and its buttons are in sight, and nothing is too wide."""
        for screen, (width, height) in SCREENS.items():
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
            right, bottom = self.page.run("""
                scrollTo(0, 0);
                const { bottom } = document.querySelector("#bar").getBoundingClientRect();
                return [document.documentElement.scrollWidth, bottom]""")
            self.page.driver.save_screenshot(self._pictures / f"{state}-{screen}.png")
            assert right <= width and bottom <= height


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    return tmp_path_factory.mktemp("screenshots")


@pytest.fixture(scope="module")
def address(site):
    with serving(site) as address:
        yield address


@pytest.fixture(scope="class")
def demo(address, pictures):
    with chromium() as page:
        demo = Demo(page, address, pictures)
        assert demo.ending() == "Is it really you?"
        demo.look("ready")
        yield demo


class TestInChromium:
    def test_a_live_face_passes_and_the_page_asks_no_other_site(self, demo, owner, address):
        demo.page.film(owner)
        assert demo.choose("check") == "You are live" and demo.shows_no_face()
        demo.look("live")
        requests = demo.page.run("return performance.getEntriesByType('resource').map(({ name }) => name)")
        assert requests and all(request.startswith(address) for request in requests)

    def test_an_attack_is_not_enrolled_and_ends_as_a_frozen_picture_does(self, demo, samples, owner):
        demo.page.film(handheld(picture(samples / PRINT), 12))
        assert demo.choose("enrol") == "We could not confirm it" and not demo.page.run(f"return {ENROLLED}")
        demo.look("attack")
        advice = demo.text("detail")
        demo.page.film(owner[:1], 400)
        assert (demo.choose("check"), demo.text("detail")) == ("We could not confirm it", advice)

    @pytest.mark.parametrize(
        ("scene", "title", "advice"),
        [
            ("empty", "No face was seen", "in the oval"),
            ("dark", "It was too dark", "Turn on a light"),
            ("pair", "Another face was in view", "alone"),
        ],
    )
    def test_an_ending_says_what_happened_and_what_to_do(self, demo, owner, scene, title, advice):
        scenes = {"empty": owner[0] * 0 + 128, "dark": owner[0] // 8, "pair": np.hstack([owner[0]] * 2)[80:560]}
        demo.page.film([scenes[scene]], 500)
        demo.hold("check", "camera.index > 3")
        demo.look(f"{scene}-preview")
        demo.page.run("camera.holds = () => false")
        assert demo.ending() == title and advice in demo.text("detail") and title in demo.text("spoken")
        demo.look(scene)

    def test_every_cause_has_words_of_its_own(self, demo):
        internal = {"looks_live", "looks_like_attack", "bad_frame", "bad_state", "bad_settings", "bad_timestamp"}
        unsure = {"uncertain", "hold_still", "turn_head", "timed_out", "invalid_score"}
        causes = sorted({*Reason} - {*Action, "look_straight", "challenge_failed"} - internal - unsure)
        script = """
            const { refusal } = await import(new URL("facepad-demo/endings.js", location.href));
            return causes.map((cause) => refusal({ reason: "timed_out", cause, causeGuidance: "Wave" }))"""
        *endings, plugins = demo.page.run(script, causes=[*causes, "from_a_plugin"])
        assert len({ending["title"] for ending in [*endings, plugins]}) == len(causes) + 1
        assert plugins["detail"] == "Wave."

    def test_a_challenge_shows_and_speaks_its_step_and_time(self, demo, owner):
        demo.page.film(owner[::2], 132)
        demo.hold("challenge", "!step.hidden")
        assert demo.text("step") == "1 of 3" and re.fullmatch(r"[1-5] s left", demo.text("time"))
        assert re.fullmatch(rf"{demo.text('title')}\. Step 1 of 3, [1-5] seconds left\.", demo.text("spoken"))
        demo.look("challenge")
        demo.page.run("camera.holds = () => false")
        assert demo.ending() == "A move came too late"
        demo.look("late")
        second = demo.page.run("""
            const { showGuidance } = await import(new URL("facepad-demo/screen.js", location.href));
            for (const timeLeftMs of [4000, 1500]) showGuidance({ guidance: "Nod", step: 2, stepCount: 3, timeLeftMs });
            return [step, time, spoken].map(({ textContent }) => textContent)""")
        assert second == ["2 of 3", "2 s left", "Nod. Step 2 of 3, 4 seconds left."]

    def test_the_preview_shows_the_whole_frame_with_the_oval_at_its_size(self, demo, owner):
        demo.page.film([np.hstack([owner[0]] * 2)[100:500]])
        demo.hold("check", "camera.index > 1")
        fit, share = demo.page.run("""
            const { width, height } = video.getBoundingClientRect(), { videoWidth, videoHeight } = video;
            const shorter = Math.min(width / videoWidth, height / videoHeight) * Math.min(videoWidth, videoHeight);
            return [getComputedStyle(video).objectFit, oval.getBBox().width * oval.getScreenCTM().a / shorter]""")
        assert demo.choose("cancel") == "Cancelled"
        assert fit == "contain" and share == pytest.approx(OVAL_WIDTH, abs=0.005)

    def test_the_keyboard_starts_cancels_and_retries_and_the_focus_is_kept(self, demo, owner):
        demo.page.film([owner[0] * 0], 3000)
        demo.page.run("camera.holds = () => true; check.focus()")
        demo.press(Keys.ENTER)
        demo.page.wait("document.body.dataset.state === 'camera'")
        demo.press(Keys.ESCAPE)
        assert (demo.ending(), demo.focus()) == ("Cancelled", "check") and demo.shows_no_face()
        demo.look("cancelled")
        demo.page.run("camera.holds = () => false")
        demo.choose("check")
        demo.page.run("camera.holds = () => true; retry.focus()")
        demo.press(Keys.ENTER)
        assert demo.focus() == "cancel"
        demo.press(Keys.ENTER)
        assert (demo.ending(), demo.focus()) == ("Cancelled", "check")

    def test_cancel_works_while_the_browser_asks_and_a_late_camera_is_closed(self, demo, owner):
        demo.page.film(owner[:1])
        demo.page.run("""
            const open = MediaDevices.prototype.getUserMedia;
            MediaDevices.prototype.getUserMedia = () => new Promise((give) => (window.allow = () => give(open())))""")
        demo.page.element("#check").click()
        demo.look("asking")
        assert demo.choose("cancel") == "Cancelled"
        demo.page.run("allow()")
        assert demo.page.run("return camera.streams.length") == 1 and demo.shows_no_face()

    def test_a_camera_that_gives_nothing_or_stops_is_named(self, demo, owner):
        demo.page.film(owner[:1])
        demo.page.run("MediaDevices.prototype.getUserMedia = async () => new MediaStream()")
        assert demo.choose("check") == "The camera gives no picture"
        demo.look("no-picture")
        demo.page.film(owner[:1])
        demo.hold("check", "camera.index > 1")
        demo.page.run("camera.streams[0].getTracks()[0].stop()")
        assert demo.ending() == "The camera stopped" and demo.shows_no_face()

    def test_an_identity_card_is_enrolled_and_other_files_are_explained(self, demo, shared, stranger, tmp_path):
        def enrol(path):
            demo.page.element("#file").send_keys(str(path))
            return demo.ending()

        (tmp_path / "notes.jpg").write_text("Not a picture")
        assert enrol(tmp_path / "notes.jpg") == "That file is not a picture"
        cv2.imwrite(tmp_path / "wall.jpg", np.full((3000, 4000), 128, np.uint8))
        assert enrol(tmp_path / "wall.jpg") == "That photo cannot be enrolled" and "No face" in demo.text("detail")
        demo.look("bad-photo")
        assert enrol(shared / "data/faults/id_card.jpg") == "You are enrolled"
        demo.look("enrolled")
        demo.page.film(stranger)
        assert demo.choose("verify") == "This is not the enrolled person"
        demo.look("stranger")
        assert demo.choose("forget") == "You are forgotten"
        demo.look("forgotten")

    def test_an_enrolment_from_another_model_leads_to_a_new_one(self, demo, owner):
        demo.page.run("""
            const { write } = await import(new URL("facepad-demo/store.js", location.href));
            const { Template } = await import(new URL("facepad.js", location.href));
            await write(new Template("other", new Uint8Array(8)));
            dispatchEvent(new Event("focus"))""")
        demo.page.wait(ENROLLED)
        demo.page.film(owner)
        assert demo.choose("verify") == "Your enrolment no longer works"
        assert (demo.choose("retry"), demo.choose("forget")) == ("You are enrolled", "You are forgotten")

    def test_the_self_test_can_be_cancelled_and_reports_times(self, demo):
        demo.page.run("delete performance.now")
        demo.page.element("#test").click()
        assert demo.choose("cancel") == "Cancelled"
        assert demo.choose("test") == "The self-test passed"
        assert re.search(r"^verify( +[1-9]\d*\.\d\d){3}$", demo.text("report"), re.MULTILINE)
        demo.look("self-test")


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium's own call
@pytest.mark.parametrize("browser", [chromium, firefox, webkit])
def test_each_browser_agrees_and_keeps_an_enrolment_until_it_is_forgotten(browser, address, owner, stranger, pictures):
    with browser() as page:
        demo = Demo(page, address)
        demo.ending()
        assert demo.choose("test") == "The self-test passed", demo.text("report")
        page.film(owner)
        assert demo.choose("enrol") == "You are enrolled"
        Demo(page, address + "demo.html").ending()
        page.film(stranger)
        assert demo.choose("verify") == "This is not the enrolled person"
        page.film(owner)
        demo.hold("verify", "camera.index > 2")
        page.driver.save_screenshot(pictures / f"verifying-{browser.__name__}.png")
        page.run("camera.holds = () => false")
        assert demo.ending() == "It is you"
        demo.hold("verify", "camera.index > 2")
        assert demo.choose("forget") == "You are forgotten" and demo.shows_no_face()
        assert page.run("return (await import(new URL('facepad-demo/store.js', location.href))).read()") is None


def test_firefox_that_resists_fingerprinting_is_named(address, owner):
    with firefox({"privacy.resistFingerprinting": True}) as page:
        demo = Demo(page, address)
        demo.ending()
        page.film(owner[:1])
        assert demo.choose("check") == "This browser scrambles the picture"


def test_loading_shows_progress_and_can_be_cancelled_and_a_failure_has_a_retry(site, pictures, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    slow = 'location = /model.onnx { if (-f "$document_root/slow") { set $limit_rate 100k; } }'
    (folder / "slow").touch()
    with (
        serving(folder, slow) as address,
        chromium("--use-fake-device-for-media-stream", "--deny-permission-prompts") as page,
    ):
        demo = Demo(page, address, pictures)
        page.wait("meter.value > 0.3 && meter.value < 1")
        demo.look("loading")
        demo.press(Keys.ESCAPE)
        assert demo.ending() == "Cancelled"
        (folder / "slow").unlink()
        (folder / "model.onnx").unlink()
        assert demo.choose("retry") == "The model did not load" and "connection" in demo.text("detail")
        demo.look("not-loaded")
        (folder / "model.onnx").write_text("<html>A host's page for any address</html>")
        assert demo.choose("retry") == "The model did not load" and "damaged" in demo.text("detail")
        shutil.copy(site / "model.onnx", folder)
        assert demo.choose("retry") == "Is it really you?"
        assert demo.choose("check") == "The camera is not allowed"
        demo.look("denied")
        assert Demo(page, (folder / "index.html").as_uri()).ending() == "The page did not load"
        assert "web server" in demo.text("detail")


def test_the_manuals_export_runs_and_names_a_missing_camera(pictures, tmp_path):
    need_browser()
    manual.run(manual.commands("web.md")[0], tmp_path)
    with serving(tmp_path / "site") as address, chromium("--use-fake-device-for-media-stream=device-count=0") as page:
        demo = Demo(page, address, pictures)
        assert (demo.ending(), demo.choose("check")) == ("Is it really you?", "No camera was found")
        demo.look("no-camera")
