from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from facepad._cli import data_options
from facepad._cli.evaluate import reporting
from facepad.command import options
from facepad.command.output import pairs, say

_PEOPLE = "a CSV manifest, or a folder with a folder for each person."
_Normalization = Annotated[
    Literal["none", "z", "mds"], Option(case_sensitive=False, help="How to normalise the scores.")
]
_Landmarks = Annotated[
    Literal["given", "detected"], Option(case_sensitive=False, help="Use the manifest's landmarks, or detect them.")
]


def run(
    gallery: Annotated[Path, Argument(help=f"What to enrol: {_PEOPLE}")],
    probes: Annotated[Path, Argument(help=f"What to compare: {_PEOPLE}")],
    model: options.Model = None,
    matcher: options.MatcherChoice = None,
    normalization: _Normalization = "none",
    landmarks: _Landmarks = "given",
    output: reporting.Output = None,
    pack: reporting.Pack = None,
    jobs: data_options.Jobs = None,
    scheduler: data_options.Scheduler = None,
    cache: data_options.Cache = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure verification and identification on your own photos or scans."""
    from facepad.evaluation import MatchingMethod, evaluate_matching

    method = MatchingMethod(model, matcher, normalization, landmarks == "given")
    runner = reporting.runner(output, cache, jobs, scheduler)
    reporting.deliver(evaluate_matching(gallery, probes, method, runner=runner, pack=pack), output, as_json)


def uhdb11(
    manifest: Annotated[Path, Argument(help="The CSV file that `facepad evaluate uhdb11-manifest` wrote.")],
    experiment: Annotated[list[str] | None, Option(metavar="1..6|all", help="Which to run; repeatable.")] = None,
    modality: Annotated[
        Literal["3d-2d", "2d-2d", "2d-3d"], Option(case_sensitive=False, help="What is enrolled, then the probes.")
    ] = "3d-2d",
    model: options.Model = None,
    matcher: options.MatcherChoice = None,
    normalization: _Normalization = "z",
    landmarks: _Landmarks = "given",
    output: reporting.Output = None,
    pack: reporting.Pack = None,
    jobs: data_options.Jobs = None,
    scheduler: data_options.Scheduler = None,
    cache: data_options.Cache = None,
    as_json: options.AsJson = False,
) -> None:
    """Run UHDB11's experiments, beside the paper's results."""
    from facepad.evaluation import MatchingMethod, evaluate_uhdb11

    asked = {part.strip().lower() for written in experiment or ["all"] for part in written.split(",")}
    if not asked <= {"all", *"123456"}:
        raise BadParameter("give 1 to 6, or all.", param_hint="--experiment")
    numbers = [int(number) for number in ("123456" if "all" in asked else asked)]
    method = MatchingMethod(model, matcher, normalization, landmarks == "given")
    runner = reporting.runner(output, cache, jobs, scheduler)
    report = evaluate_uhdb11(manifest, numbers, method, modality=modality, runner=runner, pack=pack)
    reporting.deliver(report, output, as_json)


def manifest(
    folder: Annotated[Path, Argument(exists=True, file_okay=False, help="Your copy of UHDB11.")],
    output: Annotated[Path, Option("--output", "-o", help="The manifest to write.")],
    photo: Annotated[str, Option(help="The photos' names, with {subject}, {light}, {pose} and * in them.")],
    mesh: Annotated[str | None, Option(help="The pattern of the scans' names.")] = None,
    texture: Annotated[str | None, Option(help="The pattern of the textures' names, if the scans lack them.")] = None,
    landmarks: Annotated[str | None, Option(help="The pattern of the photos' landmark files.")] = None,
    mesh_landmarks: Annotated[str | None, Option(help="The pattern of the scans' landmark files.")] = None,
) -> None:
    """Write a manifest for UHDB11, from patterns of file names."""
    from facepad.evaluation import write_uhdb11_manifest

    given = {"photo": photo, "mesh": mesh, "texture": texture, "landmarks": landmarks, "mesh_landmarks": mesh_landmarks}
    counts = write_uhdb11_manifest(folder, output, {column: text for column, text in given.items() if text})
    say(f"Wrote {output}: {pairs(counts)}.")


def simulate(
    folder: Annotated[Path, Argument(file_okay=False, help="A new folder.")],
    photos: Annotated[list[Path] | None, Argument(help="A frontal photo for each person, to use their faces.")] = None,
    subjects: Annotated[int, Option(min=1, help="How many faces to draw, when no photos are given.")] = 23,
    seed: data_options.Seed = 0,
) -> None:
    """Write a simulated data set in UHDB11's shape, to try the experiments on."""
    from facepad.evaluation import simulate_uhdb11

    say(f"Wrote {simulate_uhdb11(folder, photos or subjects, seed)}. The data is simulated.")
