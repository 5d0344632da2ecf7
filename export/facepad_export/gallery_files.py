"""A gallery as two files that a host reads without SQLite."""

from pathlib import Path

from facepad import Gallery, Pipeline
from facepad.errors import InputError
from facepad.porting import template_rows
from facepad_export.tables import Spans, table

TABLE, DATA = "gallery.tsv", "gallery.bin"
MAX_BYTES = 2**30


def gallery_files(pipeline: Pipeline, path: Path) -> dict[str, bytes]:
    gallery, spans = Gallery(path, pipeline), Spans()
    count = sum(person.templates for person in gallery.people())
    if not count:
        raise InputError(f"The gallery {path} is empty; enrol someone with `facepad enroll`, or leave out --gallery.")
    if count * pipeline.manifest.template_bytes > MAX_BYTES:
        raise InputError(f"The templates in {path} are over the limit of 1 GiB that a host reads; export fewer people.")
    matcher = pipeline.manifest.to_metadata()["facepad.matcher"]
    rows = [
        (name, matcher, spans.add(template_rows([template], pipeline.manifest).tobytes()))
        for name, template in gallery.all_templates()
    ]
    return {TABLE: table("gallery", ("name", "matcher", "template"), rows), DATA: bytes(spans.data)}
