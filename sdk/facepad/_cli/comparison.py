"""The picture of one verification."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from facepad._cli.drawing import marked, save
from facepad._frames.frame import Frame
from facepad._frames.pictures import read_picture
from facepad._frames.videos import is_video
from facepad._gallery.gallery import Verification
from facepad._graph.ops.tensor import const
from facepad._graph.stages.installed import installed_stage
from facepad._graph.vision.probe import face_probe
from facepad._runtime.engine import Arrays, Engine
from facepad._runtime.inputs import frame_inputs, template_rows
from facepad._runtime.pipeline import Pipeline
from facepad.errors import InputError
from facepad.files import real_path

_TILE, _CAPTION, _COLUMNS = 240, 24, 3


def draw_comparison(
    pipeline: Pipeline, photo: Path, templates: Sequence[bytes], checked: Verification, drawing: Path
) -> None:
    """The marked photo, beside the matcher's own pictures of its comparison with the nearest template."""
    if (
        is_video(photo)
        or drawing.suffix.lower() not in (".png", ".jpg", ".jpeg")
        or real_path(drawing) == real_path(photo)
    ):
        raise InputError("--draw needs a photo to verify, and the name of another PNG or JPEG file to write.")
    frame, similarities = read_picture(photo), checked.result.similarities
    tiles = _explain(pipeline, frame, templates[int(np.argmax(similarities))]) if similarities else {}
    rows = -(-len(tiles) // _COLUMNS)
    left = marked(frame, checked.result, f"similarity {checked.similarity:.2f}, " if similarities else "")
    height = max(rows, 2) * (_TILE + _CAPTION)
    left = left.resize((max(round(left.width * height / left.height), 1), height))
    sheet = Image.new("RGB", (left.width + min(len(tiles), _COLUMNS) * _TILE, height), "white")
    sheet.paste(left)
    for index, (caption, values) in enumerate(tiles.items()):
        x, y = left.width + index % _COLUMNS * _TILE, index // _COLUMNS * (_TILE + _CAPTION)
        sheet.paste(Image.fromarray(values.clip(0, 255).astype(np.uint8)).resize((_TILE - 4, _TILE)), (x + 4, y))
        ImageDraw.Draw(sheet).text((x + 8, y + _TILE + 3), caption, fill="black", font_size=14)
    save(sheet, drawing)


def _explain(pipeline: Pipeline, frame: Frame, template: bytes) -> Arrays:
    detector, matcher = (installed_stage(pipeline.manifest, kind) for kind in ("detector", "matcher"))
    row = const(template_rows([template], pipeline.manifest)[0])
    probe = face_probe(detector, lambda frame, face: matcher.stage.explain(matcher.stage.describe(frame, face), row))
    return {name: values for name, values in Engine(probe).run(frame_inputs(frame)).items() if name != "face_found"}
