"""The gallery's file: private, erased for good, and whole whatever happens."""

import random
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import facepad
from facepad._gallery import store
from facepad._runtime.templates import unwrap
from facepad.errors import GalleryError, InputError

WRITER = """
import itertools, sys
from pathlib import Path
from facepad._gallery.store import transaction
path, prefix, count = sys.argv[1:]
for number in range(int(count)):
    with transaction(Path(path), write=True, create=True) as store:
        store.add(f"{prefix}{number}", [bytes([number % 256]) * 15000] * 20, "m", 8)
        print(number, flush=True)
"""


def writer(path, prefix, count):
    return subprocess.Popen([sys.executable, "-c", WRITER, path, prefix, str(count)], stdout=subprocess.PIPE)


def whole_people(path):
    with store.transaction(path) as opened:
        assert opened.database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        assert all(
            len(opened.template(number, "m")[1]) == 15000 for number, _ in list(opened.shortlist_vectors("m", 8))
        )
        assert all(person.templates == 20 for person in opened.people())
        return {person.name for person in opened.people()}


@contextmanager
def files_limited_to(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_only_its_owner_can_read_it(gallery, noise):
    gallery.add("ada", [noise()])
    assert stat.S_IMODE(gallery.path.stat().st_mode) == 0o600
    made_beforehand = gallery.path.with_name("empty.db")
    made_beforehand.touch(0o666)
    assert facepad.Gallery(made_beforehand).people() == []
    facepad.Gallery(made_beforehand, gallery.pipeline).add("ada", [noise()])
    assert stat.S_IMODE(made_beforehand.stat().st_mode) == 0o600


def test_no_piece_of_an_erased_person_is_left(gallery, noise):
    rng = random.Random(0)
    people = {f"person {rng.getrandbits(64):x}": [noise() for _ in range(rng.randint(1, 3))] for _ in range(150)}
    for name, templates in people.items():
        gallery.add(name, templates)
    erased = rng.sample(sorted(people), 120)
    for name in erased[:100]:
        gallery.remove(name)
    for name in erased[100:]:
        gallery.add(name, [noise()], replace=True)
    [content] = [file.read_bytes() for file in gallery.path.parent.iterdir()]
    pieces = {content[start : start + 8] for start in range(0, len(content), 8)}
    for name, templates in people.items():
        rows = [unwrap(template, gallery.pipeline.manifest) for template in templates]
        is_left = any(row[start : start + 8] in pieces for row in rows for start in range(len(row) - 8))
        assert is_left == (name not in erased)
        assert (name.encode() in content) == (name not in erased[:100])


def test_a_kill_loses_only_the_enrolment_under_way(tmp_path):
    path, finished = tmp_path / "people.db", set()
    for round_number, lines in enumerate([1, 2, 5]):
        with writer(path, f"round{round_number}-", 1000) as process:
            for _ in range(lines):
                number = int(process.stdout.readline())
            process.send_signal(signal.SIGKILL)
        finished |= {f"round{round_number}-{earlier}" for earlier in range(number)}
        assert finished <= whole_people(path)


def test_two_writers_lose_nothing(tmp_path):
    with writer(tmp_path / "people.db", "a", 20) as first, writer(tmp_path / "people.db", "b", 20) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert len(whole_people(tmp_path / "people.db")) == 40


def test_a_full_disk_changes_nothing(gallery, noise):
    gallery.add("ada", kept := [noise()])
    with files_limited_to(gallery.path.stat().st_size + 20_000), pytest.raises(GalleryError, match="disk"):
        gallery.add("ada", [noise() for _ in range(100)], replace=True)
    assert gallery.templates("ada") == kept


def test_a_locked_gallery_is_named(gallery, noise, monkeypatch):
    gallery.add("ada", [noise()])
    monkeypatch.setattr(store, "WAIT_SECONDS", 0.05)
    with closing(sqlite3.connect(gallery.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(GalleryError, match="locked by another program"):
            gallery.add("bo", [noise()])
    assert [person.name for person in gallery.people()] == ["ada"]


def test_damage_is_named_and_never_gives_a_wrong_template(gallery, noise):
    people = {name: [noise()] for name in ("ada", "bo", "cy")}
    for name, templates in people.items():
        gallery.add(name, templates)
    whole, rng, refused = gallery.path.read_bytes(), random.Random(0), 0
    for _ in range(300):
        damaged = bytearray(whole[: rng.randrange(1, len(whole))] if rng.random() < 0.1 else whole)
        for _ in range(rng.randint(1, 4)):
            page = rng.randrange(0, len(damaged), 4096) if rng.random() < 0.3 else rng.randrange(4) * 4096
            damaged[(page + rng.choice([rng.randrange(120), rng.randrange(3400, 4096)])) % len(damaged)] ^= 255
        gallery.path.write_bytes(damaged)
        try:
            gallery.people()
            assert all([template] == people[name] for name, template in gallery.all_templates())
            assert gallery.templates("bo") == people["bo"]
        except GalleryError:
            refused += 1
    assert refused > 50


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 2", "upgrade facepad"), ("PRAGMA application_id = 7", "another program's database")],
)
def test_other_databases_are_left_alone(gallery, noise, statement, message):
    gallery.add("ada", [noise()])
    with closing(sqlite3.connect(gallery.path)) as database:
        database.execute(statement)
    before = gallery.path.read_bytes()
    with pytest.raises(GalleryError, match=message):
        gallery.add("bo", [noise()])
    assert gallery.path.read_bytes() == before


def test_format_1_is_read(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("gallery-format-1.db"), tmp_path))
    assert facepad.Gallery(path).people() == [("Zoë", 1, "counting"), ("ada", 2, "counting")]
    with store.transaction(path) as opened:
        assert [opened.template(number, "counting")[1] for number in opened.require("Zoë")] == [bytes(range(32, 48))]


def test_another_matchers_templates_are_refused_with_the_way_out(gallery, noise, portrait):
    shutil.copy(Path(__file__).with_name("gallery-format-1.db"), gallery.path)
    frame = facepad.Frame.from_rgb(portrait)
    for call in (
        lambda: gallery.verify("ada", frame),
        lambda: gallery.identify(frame),
        lambda: gallery.add("ada", [noise()]),
    ):
        with pytest.raises(GalleryError, match=r"matcher counting.*--replace"):
            call()
    gallery.remove("Zoë")
    gallery.enroll("ada", frame, replace=True)
    assert gallery.identify(frame).match == "ada"


def test_names_stay_text(gallery, noise):
    names = ["Robert'); DROP TABLE faces;--", "=1+1", "100%", "007", "사진", "Zoe\u0308 "]
    for name in names:
        gallery.add(name, [noise()])
    assert {person.name for person in gallery.people()} == {*names[:-1], "Zoë"}
    for name in ("", " ", "two\nlines", "a\tb", "x" * 201, "\udcff"):
        with pytest.raises(InputError, match="A name must be"):
            gallery.add(name, [noise()])
    with pytest.raises(GalleryError, match="did you mean 'Zoë'"):
        gallery.remove("007", "zoë")
    assert len(gallery.people()) == len(names)


def test_a_person_has_a_limit_of_templates(gallery, noise):
    gallery.add("ada", [noise()] * 100)
    with pytest.raises(InputError, match="at most 100 templates"):
        gallery.add("ada", [noise()])
