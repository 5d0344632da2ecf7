"""Remake padnet's weights. From plugins/: python -m recipes.padnet --help."""

import argparse
import hashlib
from pathlib import Path

import cv2
import torch

from facepad.files import write_atomically

from .bank import read_shards, write_shard
from .sources import read_sources
from .student import to_onnx
from .training import train


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Draw a bank of scenes, train padnet on it, and write WORK/padnet.onnx."
    )
    parser.add_argument("captures", type=Path, help="the training captures, a folder and a manifest.csv a set")
    parser.add_argument("data", type=Path, help="the folder that holds london/ and samples/")
    parser.add_argument("panoramas", type=Path, help="the archive from `npm pack @pmndrs/assets@1.7.0`")
    parser.add_argument("work", type=Path, help="where the bank is kept between runs")
    parser.add_argument("--shards", type=int, default=20, help="of 5,000 scenes each")
    parser.add_argument("--steps", type=int, default=12000)
    parser.add_argument("--seed", type=int, default=0, help="of the training; a shard's seed is its number")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)

    options.work.mkdir(parents=True, exist_ok=True)
    shards = [options.work / f"scenes-{number}.npz" for number in range(options.shards)]
    if not all(shard.exists() for shard in shards):
        sources = read_sources(options.captures, options.data, options.panoramas)
        for number, shard in enumerate(shards):
            if not shard.exists():
                write_shard(shard, sources, number)
                print(f"wrote {shard}", flush=True)
    for student in train(read_shards(shards), options.steps, options.seed):
        weights = to_onnx(student)
        write_atomically(options.work / "padnet.onnx", weights)
    print(f"SHA-256, for the plugin: {hashlib.sha256(weights).hexdigest()}")


if __name__ == "__main__":
    main()
