"""Serves an exported folder on localhost, and drives Chromium on it."""

import functools
import json
import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from platforms.hosts import need, run

HERE = Path(__file__).parent


def need_browser():
    need("node", "npm", "chromium", HERE / "node_modules" / "playwright-core")


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def browse(folder, page, *steps, clip=None, allow_camera=True):
    """The values of the steps that have a `text`, a `script` or a `cpuMsOf`. browser.mjs has the kinds of step."""
    need_browser()
    with serving(folder) as site:
        plan = {"executablePath": shutil.which("chromium"), "url": site + page, "steps": steps}
        plan |= {"clip": clip, "allowCamera": allow_camera}
        seen = json.loads(run("node", HERE / "browser.mjs", input=json.dumps(plan, default=str)))
    assert not seen["errors"]
    assert all(request.startswith(site) for request in seen["requests"]), seen["requests"]
    return seen["values"]


def in_page(folder, *scripts, steps=()):
    """Each is the body of an async function, which has the folder's modules and its loaded `pipeline`."""
    loading = """
        for (const name of ["facepad", "camera", "self-test"]) Object.assign(window, await import(`./${name}.mjs`));
        window.pipeline = await Pipeline.load();"""
    return browse(folder, "NOTICE.txt", *({"script": script} for script in (loading, *scripts)), *steps)[1:]
