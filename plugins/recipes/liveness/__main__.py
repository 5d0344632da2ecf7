"""Remake padnet and the head on DINOv2. From plugins/: python -m recipes.liveness --help."""

import argparse
import hashlib
from pathlib import Path

import cv2
import torch
from joblib import Parallel, delayed

from facepad.files import write_atomically
from facepad_plugins import dinov2, padnet

from .bank import fill_fold, read_shards
from .head import Head
from .held_out import HALVES, held_out_logits, report
from .sources import FOLDS
from .student import to_onnx
from .training import train


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Draw a bank of scenes, and train both networks on it. A stopped run goes on where it was."
    )
    parser.add_argument("captures", type=Path, help="the training captures, a folder and a manifest.csv a set")
    parser.add_argument("work", type=Path, help="where the bank, the checkpoints and the two files go")
    parser.add_argument("--steps", type=int, default=8000)
    parser.add_argument("--held-out-steps", type=int, default=2000, help="of the two runs that set the thresholds")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)

    options.work.mkdir(parents=True, exist_ok=True)
    folds = Parallel(-1)(delayed(fill_fold)(options.captures, options.work, fold) for fold in range(FOLDS))
    examples = read_shards(path for fold in folds for path in fold)
    head = Head.fit(examples)
    student = train(examples, head, options.steps, options.work / "padnet.pt")
    for name, content in {
        dinov2.HEAD.file_name: head.to_safetensors(),
        padnet.NETWORK.file_name: to_onnx(student),
    }.items():
        write_atomically(options.work / name, content)
        print(f"{name} has the SHA-256 {hashlib.sha256(content).hexdigest()}")
    report([held_out_logits(examples, half, options.held_out_steps, options.work) for half in HALVES])


if __name__ == "__main__":
    main()
