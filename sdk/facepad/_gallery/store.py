"""A gallery's file: an SQLite database of names and templates."""

import difflib
import sqlite3
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from facepad.errors import GalleryError, InputError

FORMAT_VERSION = 1
MAX_NAME_LENGTH, MAX_TEMPLATES_A_PERSON = 200, 100
WAIT_SECONDS = 10.0

_APPLICATION_ID = int.from_bytes(b"fpad")
# Templates have a table of their own, so that a shortlist reads little of the file.
_SCHEMA = (
    "CREATE TABLE faces (id INTEGER PRIMARY KEY, name TEXT NOT NULL, matcher TEXT NOT NULL, summary BLOB NOT NULL)",
    "CREATE TABLE templates (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, content BLOB NOT NULL)",
    "CREATE INDEX faces_by_name ON faces (name)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_PROBLEMS = {
    "BUSY": "is locked by another program; try again when that has finished",
    "CORRUPT": "is damaged; restore a copy, or enrol into a new gallery",
    "NOTADB": "is damaged or is not a gallery; restore a copy, or choose another file",
    "FULL": "cannot grow, as the disk is full; free some space",
    "CANTOPEN": "cannot be opened; check that it is a file, and that it is yours",
    "READONLY": "cannot be changed; check the permissions of the file and its folder",
}


class Person(NamedTuple):
    """One enrolled person."""

    name: str
    templates: int
    """How many templates the person has."""
    matcher: str
    """The identity of the matcher that made the templates."""


@dataclass
class Transaction:
    """All of it happens or none, and no other writer comes between its steps."""

    path: Path
    database: sqlite3.Connection
    has_erased: bool = False

    def people(self) -> list[Person]:
        query = "SELECT name, count(*), matcher FROM faces GROUP BY name, matcher ORDER BY name"
        return [Person(*row) for row in self.database.execute(query)]

    def first_matcher(self) -> str:
        """The identity of the matcher that made the oldest template, or "" if there is none."""
        return str((self.database.execute("SELECT matcher FROM faces ORDER BY id LIMIT 1").fetchone() or [""])[0])

    def ids_of(self, name: str) -> list[int]:
        return [number for (number,) in self.database.execute("SELECT id FROM faces WHERE name = ?", [name])]

    def require(self, name: str) -> list[int]:
        if ids := self.ids_of(name):
            return ids
        known = {person.name.casefold(): person.name for person in self.people()}
        close = difflib.get_close_matches(name.casefold(), known, 1, 0.75)
        advice = f"did you mean {known[close[0]]!r}?" if close else "`facepad gallery list` shows who is."
        raise GalleryError(f"{name!r} is not in the gallery {self.path}; {advice}")

    def shortlist_vectors(self, matcher: str, size: int) -> Iterator[tuple[int, bytes]]:
        for number, name, made_by, summary in self.database.execute("SELECT id, name, matcher, summary FROM faces"):
            if made_by != matcher:
                raise self._foreign(name, made_by, matcher)
            if not isinstance(summary, bytes) or len(summary) != size:
                raise self._damaged(name)
            yield number, summary

    def template(self, number: int, matcher: str) -> tuple[str, bytes]:
        """Whose it is, and its bytes."""
        query = "SELECT name, matcher, checksum, content FROM faces LEFT JOIN templates USING (id) WHERE id = ?"
        name, made_by, checksum, content = self.database.execute(query, [number]).fetchone() or ("", matcher, 0, None)
        if made_by != matcher:
            raise self._foreign(name, made_by, matcher)
        if not (isinstance(name, str) and isinstance(content, bytes) and checksum == _checksum(name, content)):
            raise self._damaged(name)
        return name, content

    def add(self, name: str, templates: Sequence[bytes], matcher: str, summary_bytes: int) -> None:
        if len(self.ids_of(name)) + len(templates) > MAX_TEMPLATES_A_PERSON:
            raise InputError(f"A person has at most {MAX_TEMPLATES_A_PERSON} templates; use fewer, with --replace.")
        for content in templates:
            face = (name, matcher, content[:summary_bytes])
            number = self.database.execute("INSERT INTO faces VALUES (NULL, ?, ?, ?)", face).lastrowid
            self.database.execute("INSERT INTO templates VALUES (?, ?, ?)", (number, _checksum(name, content), content))

    def erase(self, *names: str) -> None:
        ids = [[number] for name in names for number in self.ids_of(name)]
        for table in ("templates", "faces") if ids else ():
            self.database.executemany(f"DELETE FROM {table} WHERE id = ?", ids)
            self.has_erased = True

    def _foreign(self, name: str, made_by: str, matcher: str) -> GalleryError:
        return GalleryError(
            f"{name!r} was enrolled in {self.path} with the matcher {made_by}, and this model has {matcher}; give "
            "--model one from `facepad build --matcher NAME`, or enrol them again with --replace."
        )

    def _damaged(self, name: str) -> GalleryError:
        return GalleryError(f"A template of {name!r} in {self.path} is damaged; enrol them again with --replace.")


@contextmanager
def transaction(path: Path, *, write: bool = False, create: bool = False) -> Iterator[Transaction]:
    outcome = ""
    try:
        if create and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
        if not path.exists():
            raise GalleryError(f"There is no gallery {path}; `facepad enroll` makes one.")
        address = f"{path.resolve().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, WAIT_SECONDS, isolation_level=None, uri=True)) as database:
            for setting in ("secure_delete = ON", "temp_store = MEMORY", "trusted_schema = OFF"):
                database.execute(f"PRAGMA {setting}")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with closing(sqlite3.connect(":memory:")) as blank:
                is_new = _is_new(path, database)
                target = blank if is_new and not write else database
                for statement in _SCHEMA if is_new else ():
                    target.execute(statement)
                if is_new and write:
                    path.chmod(0o600)
                yield (store := Transaction(path, target))
            database.execute("COMMIT")
            if store.has_erased:
                outcome = " The change is made, but traces of what it erased may remain until the next erasure."
                database.execute("VACUUM")  # secure_delete misses the copies that moved rows leave in their pages
    except (sqlite3.Error, UnicodeDecodeError) as error:
        kind = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").split("_")[1].replace("ERROR", "CORRUPT")
        problem = _PROBLEMS.get(kind, f"cannot be used ({error}); check the disk and its free space")
        raise GalleryError(f"The gallery {path} {problem}.{outcome}") from error
    except OSError as error:
        raise GalleryError(f"Cannot use the gallery {path}: {error.strerror}.") from error


def clean_name(name: str) -> str:
    """One spelling for names that look the same."""
    clean = unicodedata.normalize("NFC", name.strip())
    if not 0 < len(clean) <= MAX_NAME_LENGTH or any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in clean):
        raise InputError(f"A name must be 1 to {MAX_NAME_LENGTH} characters on one line, not {name[:40]!r}.")
    return clean


def _is_new(path: Path, database: sqlite3.Connection) -> bool:
    [(owner,)], [(version,)] = database.execute("PRAGMA application_id"), database.execute("PRAGMA user_version")
    if not owner and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return True
    if owner != _APPLICATION_ID:
        raise GalleryError(f"{path} is another program's database, not a gallery; choose another file.")
    if version > FORMAT_VERSION:
        raise GalleryError(
            f"The gallery {path} has format {version}, and this facepad reads up to {FORMAT_VERSION}; upgrade facepad."
        )
    return False


def _checksum(name: str, content: bytes) -> int:
    return zlib.crc32(content, zlib.crc32(name.encode()))
