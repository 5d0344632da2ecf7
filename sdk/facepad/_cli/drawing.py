"""Pictures of results."""

from collections import deque
from pathlib import Path

from PIL import Image, ImageDraw

from facepad._frames.frame import Frame
from facepad._frames.pictures import read_picture
from facepad._frames.videos import is_video, read_video
from facepad._graph.vision.preview import upright_rgb
from facepad._runtime.pipeline import Pipeline
from facepad._runtime.results import Result
from facepad.codes import Verdict
from facepad.files import PICTURE_FILE, replacing

_COLORS = {Verdict.LIVE: "#12803c", Verdict.ATTACK: "#c62828", Verdict.UNDECIDED: "#9a6700"}


def marked(frame: Frame, result: Result, note: str = "") -> Image.Image:
    """The frame with the face's box and points, over a bar that gives the result."""
    picture = Image.fromarray(upright_rgb(frame))
    unit, color = max(picture.width / 200, 1), _COLORS[result.verdict]
    sheet = Image.new("RGB", (picture.width, picture.height + round(unit * 16)), color)
    pen = ImageDraw.Draw(picture)
    if result.face:
        x, y, width, height = (value / frame.scale for value in result.face.box)
        pen.rectangle((x, y, x + width, y + height), outline=color, width=round(unit))
        for point in result.face.points:
            pen.circle([value / frame.scale for value in point], unit * 0.7, fill="white")
    sheet.paste(picture)
    score = "" if result.score is None else f"  {result.score:.2f}"
    why = f" ({result.reason})" if result.verdict is Verdict.UNDECIDED else ""
    place = (unit * 4, picture.height + unit * 8)
    ImageDraw.Draw(sheet).text(place, f"{note}{result.verdict}{why}{score}", anchor="lm", font_size=unit * 8)
    return sheet


def save(picture: Image.Image, path: Path) -> None:
    with replacing(path, PICTURE_FILE) as draft:
        picture.save(draft, quality=90)


def check_and_draw(pipeline: Pipeline, path: Path, drawing: Path) -> Result:
    """Of a video, the frame on which the session ended is drawn."""
    if is_video(path):
        session = pipeline.session()
        [(frame, _)] = deque(session.play(read_video(path)), maxlen=1)
        result = session.finish()
    else:
        frame = read_picture(path)
        result = pipeline.check(frame)
    save(marked(frame, result), drawing)
    return result
