"""Causes, steps, tickets and stored templates in the browser, against Python and docs/model-file.md."""

import json
import shutil

import numpy as np
import pytest

from facepad import Frame
from platforms.browser import in_page
from platforms.material import LIVE, picture

TICKET = "fp1:0123456789abcdef:1,0,0,0,2,0,7,1000,0,1"


@pytest.fixture(scope="module")
def face(samples):
    return picture(samples / LIVE)


@pytest.fixture(scope="module")
def folder(site, face, tmp_path_factory):
    folder = shutil.copytree(site, tmp_path_factory.mktemp("contract"), dirs_exist_ok=True)
    (folder / "face").write_bytes(np.dstack([face, np.full(face.shape[:2], 255, np.uint8)]).tobytes())
    size = {"height": len(face), "width": face.shape[1]}
    (folder / "face.js").write_text(
        f'export default {{ ...{json.dumps(size)}, data: await (await fetch("face")).bytes() }}'
    )
    return folder


def test_a_tickets_session_has_pythons_steps_time_and_cause(folder, pipeline, face):
    script = f"""
        const {{ default: face }} = await import("./face.js"), session = pipeline.session({{ ticket: "{TICKET}" }});
        const results = [];
        while (!session.result.final) results.push(await session.update(face, 200 * results.length));
        const rows = results.map((r) => [r.reason, r.cause, r.causeGuidance, r.step, r.stepCount, r.timeLeftMs]);
        return [rows, [...session.evidence().slice(0, {6 + len(TICKET)})]];"""
    session, expected = pipeline.session(ticket=TICKET), []
    while not session.result.final:
        r = session.update(Frame.from_rgb(face), 200 * len(expected))
        expected.append([r.reason, r.cause, r.cause_guidance, r.step, r.step_count, r.time_left_ms])
    [(rows, head)] = in_page(folder, script)
    assert rows == expected and rows[-1][:2] == ["challenge_failed", "late_action"]
    assert bytes(head) == b"FPEV\x01" + bytes([len(TICKET)]) + TICKET.encode()


def test_a_template_opens_as_bytes_and_as_indexeddb_keeps_it(folder):
    script = """
        const { default: face } = await import("./face.js"), { template } = await pipeline.check(face, { enroll: true });
        const stored = [template.toBytes(), template.toBytes().buffer, structuredClone(template)];
        const { similarities } = await pipeline.check(face, { templates: [template, ...stored] });
        return [template.matcher, [...template.data], [...template.toBytes()], similarities];"""
    [(matcher, data, stored, similarities)] = in_page(folder, script)
    assert bytes(stored) == b"FPTP\x01" + bytes([len(matcher)]) + matcher.encode() + bytes(data)
    assert similarities == pytest.approx([similarities[0]] * 4) and similarities[0] > 0.5
