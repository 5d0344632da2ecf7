import re
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Exit, Option

from facepad._cli import data_options
from facepad._cli.evaluate.oulu_npu import Faces, Protocol, numbers
from facepad.command import options
from facepad.command.output import say, say_json


def run(
    data: data_options.Data,
    output: Annotated[Path, Option("--output", "-o", file_okay=False, help="A folder for the crops.")],
    crop_scale: Annotated[
        float | None, Option(help="The side, as a multiple of the face's box; 1.5 by default.")
    ] = None,
    size: Annotated[str | None, Option(metavar="N|WxH", help="In pixels; 128 by default.")] = None,
    feature: Annotated[str | None, Option(metavar="NAME", help="Write this feature's own crops instead.")] = None,
    detector: options.DetectorChoice = None,
    folds: Annotated[
        int | None, Option(min=1, max=100, help="The folds of `evaluate pad`; 5 by default, and 1 for no split.")
    ] = None,
    cross: Annotated[bool, Option("--cross", help="The folds of `evaluate cross`.")] = False,
    leave_out: Annotated[str | None, Option(metavar="COLUMN", help="The same, leaving out this column.")] = None,
    oulu_protocol: Annotated[
        list[Protocol] | None, Option(case_sensitive=False, help="The folds of `evaluate oulu-npu`; repeatable.")
    ] = None,
    faces: Annotated[Faces, Option(help="Locate faces with the detector or OULU-NPU's eye files.")] = Faces.DETECTOR,
    png: Annotated[bool, Option("--png", help="Write pictures, rounded to 8 bits, and not exact arrays.")] = False,
    frames: data_options.Frames = "10",
    seed: data_options.Seed = 0,
    jobs: data_options.Jobs = None,
    scheduler: data_options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Write the crops that a device would give your network, with their labels and folds."""
    from facepad.evaluation import write_crops

    counts = write_crops(
        data,
        output,
        crop_scale=crop_scale,
        size=None if size is None else _sides(size),
        feature=feature,
        detector=detector,
        folds=folds,
        leave_out=leave_out or ("data_set" if cross else None),
        oulu_protocols=numbers(oulu_protocol or []),
        eyes=faces is Faces.EYES,
        frames=data_options.frame_count(frames),
        seed=seed,
        png=png,
        runner=data_options.runner(None, jobs, scheduler),
    )
    if as_json:
        say_json({"manifest": output / "manifest.csv"} | counts)
    else:
        files = f"{counts['live_files']:,} live and {counts['attack_files']:,} attack files"
        say(f"Wrote {counts['frames']:,} crops of {files}. {output / 'manifest.csv'} lists them for each fold.")
    raise Exit(1 if counts["unreadable"] else 0)


def _sides(written: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"([0-9]{1,5})(?:[x×]([0-9]{1,5}))?", written.strip().lower())):
        raise BadParameter(f"give a number, or a width and a height as 96x128, not {written!r}.", param_hint="--size")
    return int(found[1]), int(found[2] or found[1])
