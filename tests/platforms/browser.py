"""Serves an exported folder on localhost, and drives Chromium on it."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from platforms.hosts import need, run

HERE = Path(__file__).parent


def need_browser():
    need("node", "npm", "chromium", HERE / "node_modules" / "playwright-core")


@contextmanager
def serving(folder):
    """With the manual's command, on a free port."""
    command = [sys.executable, "-u", "-m", "http.server", "--bind", "localhost", "--directory", folder, "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield re.search(r"\((http://.*?)\)", server.stdout.readline())[1]
        finally:
            server.terminate()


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
