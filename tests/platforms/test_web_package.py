"""The exported folder as an npm package, with TypeScript and Vite, and in a folder that holds the user's own files."""

import json
import re

import cv2
import pytest

from facepad_export.folder import export_folder
from facepad_export.targets import Target
from harness import manual
from platforms.browser import HERE, chromium, free_port, listening, need_browser, serving
from platforms.hosts import need, run
from platforms.material import LIVE, picture

TOOLS = HERE / "node_modules/.bin"
APP = """
    import { Pipeline } from "facepad";

    const pipeline = await Pipeline.load().catch((error) => {
      throw (document.title = error);
    });
    const { score } = await pipeline.check(await createImageBitmap(await (await fetch("face.png")).blob()));
    document.title = String(score);"""


@pytest.fixture
def app(samples, tmp_path):
    need(TOOLS / "vite")
    app = tmp_path
    (app / "public").mkdir()
    cv2.imwrite(app / "public/face.png", picture(samples / LIVE)[..., ::-1])
    (app / "package.json").write_text('{ "type": "module" }')
    (app / "index.html").write_text('<!doctype html><script type="module" src="main.ts"></script>')
    (app / "main.ts").write_text(APP)
    return app


def install(site, app, *options):
    run("npm", "install", "--offline", "--no-audit", *options, site, cwd=app)


@pytest.mark.parametrize("is_packed", ["false", "true"])
def test_vite_serves_and_builds_an_app_with_no_settings(site, app, pipeline, is_packed):
    install(site, app, f"--install-links={is_packed}")
    run(TOOLS / "vite", "build", "--base", "./", cwd=app)
    port = free_port()
    with (
        listening(port, TOOLS / "vite", "--host", "127.0.0.1", "--port", port, "--strictPort", cwd=app) as development,
        serving(app) as built,
        chromium() as page,
    ):
        for address in development, built + "dist/":
            page.open(address)
            page.wait("document.title")
            assert float(page.driver.title) == pytest.approx(pipeline.check(app / "public/face.png").score, abs=1e-3)


def test_the_declarations_accept_the_manual_and_refuse_mistakes(site, app):
    install(site, app)
    mistakes = """
        import { Pipeline } from "facepad";
        const pipeline = await Pipeline.load();
        // @ts-expect-error
        pipeline.session({ ticket: "fp1", challenge: 1 });
        // @ts-expect-error
        pipeline.session({ actions: ["wink"] });
        // @ts-expect-error
        pipeline.session().result.verdict === "alive";"""
    (app / "mistakes.ts").write_text(mistakes)
    (app / "manual.ts").write_text("".join(manual.blocks("web.md", "js")).replace("./facepad.js", "facepad"))
    options = "--noEmit", "--target", "es2022", "--module", "nodenext"
    run(TOOLS / "tsc", *options, "main.ts", "mistakes.ts", "manual.ts", cwd=app)


def test_the_declarations_name_what_the_module_exports(site):
    script = f"console.log(JSON.stringify(Object.keys(await import({json.dumps((site / 'facepad.js').as_uri())}))))"
    declared = re.findall(r"^export (?:class|function|const) (\w+)", (site / "facepad.d.ts").read_text(), re.MULTILINE)
    assert sorted(declared) == json.loads(run("node", "--input-type=module", "--eval", script))


def test_a_page_and_a_package_of_the_users_own_are_left_alone(pipeline, tmp_path):
    need_browser()
    own = {"index.html": "<h1>My shop</h1>", "package.json": "{}"}
    for name, text in own.items():
        (tmp_path / name).write_text(text)
    for _ in range(2):
        assert "demo.html" in export_folder(pipeline, Target.WEB, tmp_path)
        assert {name: (tmp_path / name).read_text() for name in own} == own
