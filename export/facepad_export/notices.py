"""What an app that ships a model must pass on."""

from facepad.porting import Manifest

_INTRODUCTION = """\
model.onnx was made with facepad (Apache-2.0), which converted the weights below and joined them into one graph.
Ship this notice with it, and the text of each licence that it names. Apache-2.0 is in LICENSE.txt.
"""
_SELF_TEST = (
    "self-test.bin holds a portrait of Grace Hopper by the United States Navy, which is in the public domain.\n"
)


def notice(manifest: Manifest) -> bytes:
    parts = [_INTRODUCTION]
    for stage in manifest.stages:
        title = f"The {stage['kind']} {stage['name']}, from {stage['distribution']} {stage['version']}".rstrip()
        weights = [f"  {file['file']}: {file['origin']}; licence: {file['licence']}\n" for file in stage["weights"]]
        parts.append(f"{title}\n{''.join(weights)}")
    if manifest.training:
        parts.append("This model was trained further. The terms of its training data may also apply.\n")
    return "\n".join([*parts, _SELF_TEST]).encode()
