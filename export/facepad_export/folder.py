"""The exported folder. docs/export.md lists its files."""

import json
from importlib import metadata
from pathlib import Path

import onnx

from facepad import Pipeline
from facepad.errors import InputError
from facepad.files import remove_drafts, require_replaceable, write_atomically
from facepad.porting import check_portability, operator_list
from facepad_export import gallery_files, self_test
from facepad_export.notices import notice
from facepad_export.targets import Target
from facepad_export.web_files import web_files


def export_folder(pipeline: Pipeline, target: Target, folder: Path, gallery: Path | None = None) -> dict[str, int]:
    """Write the folder, and give the size of each file. Nothing is written until every check has passed."""
    model = onnx.load_model_from_string(pipeline.content)
    check_portability(model)
    manifest = json.loads(pipeline.manifest.to_json()) | {"sha256": pipeline.sha256}
    files = self_test.self_test_files(pipeline, self_test.standard_cases(pipeline.manifest.matcher is not None)) | {
        "model.onnx": pipeline.content,
        "manifest.json": json.dumps(manifest, indent=2).encode(),
        "operators.config": operator_list(model),
        "NOTICE.txt": notice(pipeline.manifest),
        "LICENSE.txt": (metadata.distribution("facepad").read_text("licenses/LICENSE") or "").encode(),
    }
    if gallery:
        files |= gallery_files.gallery_files(pipeline, gallery)
    if target is Target.WEB:
        files |= web_files(pipeline.manifest, folder)
    _write(folder, files)
    return {name: len(content) for name, content in files.items()}


def _write(folder: Path, files: dict[str, bytes]) -> None:
    personal = {gallery_files.TABLE, gallery_files.DATA}
    for name in personal | files.keys():
        require_replaceable(folder / name)
    if (folder / self_test.TABLE).exists():
        for name in personal - files.keys():
            (folder / name).unlink(missing_ok=True)  # an earlier export's templates must not ship by accident
    else:
        for name, content in files.items():
            if (folder / name).exists() and (folder / name).read_bytes() != content:
                raise InputError(f"{folder} has a {name} that no export wrote; choose a new or empty folder.")
    remove_drafts(folder)
    for name, content in files.items():
        write_atomically(folder / name, content, private=name in personal)
