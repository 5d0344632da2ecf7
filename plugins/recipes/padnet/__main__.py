"""Remake padnet's weights. From plugins/: python -m recipes.padnet --help."""

import argparse
import hashlib
from pathlib import Path

import cv2
import torch

from facepad.files import write_atomically

from .bank import read_shards, write_shard
from .sources import read_sources, with_more_astronaut
from .student import to_onnx
from .training import average_of, train

FINISHING_SCENES, FINISHING_STEPS = 2000, 300


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Draw a bank of scenes, train padnet on it, and write WORK/padnet.onnx."
    )
    parser.add_argument("captures", type=Path, help="the training captures, a folder and a manifest.csv a set")
    parser.add_argument("data", type=Path, help="the folder that holds london/ and samples/")
    parser.add_argument("panoramas", type=Path, help="the archive from `npm pack @pmndrs/assets@1.7.0`")
    parser.add_argument("work", type=Path, help="where the bank is kept between runs")
    parser.add_argument("--runs", type=int, default=6, help="whose weights are averaged")
    parser.add_argument("--shards", type=int, default=3, help="for each run, of 5,000 scenes each")
    parser.add_argument("--steps", type=int, default=1200, help="of each run; longer ones learn the simulator's flaws")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)

    options.work.mkdir(parents=True, exist_ok=True)
    shards = [options.work / f"scenes-{number}.npz" for number in range(options.runs * options.shards)]
    finishing = options.work / "finishing.npz"
    if not all(shard.exists() for shard in [*shards, finishing]):
        sources = read_sources(options.captures, options.data, options.panoramas)
        write_shard(finishing, with_more_astronaut(sources), len(shards), FINISHING_SCENES)
        for number, shard in enumerate(shards):
            if not shard.exists():
                write_shard(shard, sources, number)
                print(f"wrote {shard}", flush=True)
    students = []
    for run in range(options.runs):
        *_, student = train(read_shards(shards[run :: options.runs]), options.steps, seed=run)
        students.append(student)
    # This also brings the averaged batch statistics into step with the averaged weights.
    *_, student = train(read_shards([finishing, shards[0]]), FINISHING_STEPS, options.runs, average_of(students))
    weights = to_onnx(student)
    write_atomically(options.work / "padnet.onnx", weights)
    print(f"SHA-256, for the plugin: {hashlib.sha256(weights).hexdigest()}")


if __name__ == "__main__":
    main()
