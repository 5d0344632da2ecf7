"""Runs a page of the manual as a reader would: its blocks in order, in a shell and in Python."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def blocks(page):
    return re.findall(r"```(sh|python)\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def run(language, code, folder, programs=Path(sys.executable).parent, env=None):
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"} | (env or {})
    command = ["bash", "-ec", code] if language == "sh" else [programs / "python", "-c", code]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "Traceback" not in done.stderr, f"{code}\n{done.stdout}\n{done.stderr}"
    return done.stdout
