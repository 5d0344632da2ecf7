"""The SQLite file of the tickets that a server has issued. It holds their hashes, and nothing of a face."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import NamedTuple

from facepad._verifier.refusal import EvidenceError, Refusal
from facepad.errors import FacepadError
from facepad.files import PathLike, real_path

FORMAT_VERSION = 1
WAIT_S = 30.0
KEPT_S = 3600
"""An expired ticket is kept for this long, only so that its refusal can say why."""

_APPLICATION_ID = int.from_bytes(b"fptk")
_SCHEMA = (
    "CREATE TABLE tickets (sha256 BLOB PRIMARY KEY, settings TEXT NOT NULL, issued_at REAL NOT NULL,"
    " expires_at REAL NOT NULL, is_used INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE INDEX tickets_by_expiry ON tickets (expires_at)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class Issued(NamedTuple):
    settings: dict[str, float]
    issued_at: float


class Ledger:
    """Times are seconds since 1970. Each call has a connection of its own, so threads and processes may share one."""

    def __init__(self, path: PathLike) -> None:
        self._path = real_path(path)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(0o600)
        except OSError as error:
            raise FacepadError(f"Cannot make the ticket file {path}: {error.strerror}.") from error
        with self._transaction() as database:
            self._prepare(database)

    def add(self, ticket: str, settings: Mapping[str, float], now: float, expires_at: float) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM tickets WHERE expires_at < ?", [now - KEPT_S])
            row = _hash(ticket), json.dumps(settings), now, expires_at
            database.execute("INSERT INTO tickets VALUES (?, ?, ?, ?, 0)", row)

    def spend(self, ticket: str, now: float) -> Issued:
        """Of any number of callers with one ticket, one at most returns, and only once that is on the disk."""
        with self._transaction() as database:
            query = "SELECT settings, issued_at, expires_at, is_used FROM tickets WHERE sha256 = ?"
            if not (row := database.execute(query, [_hash(ticket)]).fetchone()):
                raise EvidenceError(Refusal.UNKNOWN_TICKET, "The ticket was not issued here, or expired long ago.")
            settings, issued_at, expires_at, is_used = row
            if is_used:
                raise EvidenceError(Refusal.USED_TICKET, "The ticket has been used; issue one for each attempt.")
            if not now <= expires_at:
                raise EvidenceError(Refusal.EXPIRED_TICKET, "The ticket has expired; issue it just before the session.")
            database.execute("UPDATE tickets SET is_used = 1 WHERE sha256 = ?", [_hash(ticket)])
        return Issued(json.loads(settings), issued_at)

    def require_readable(self) -> None:
        with self._transaction("DEFERRED") as database:
            database.execute("SELECT 1 FROM tickets LIMIT 1")

    @contextmanager
    def _transaction(self, kind: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        try:
            address = f"{self._path.as_uri()}?mode=rw"
            with closing(sqlite3.connect(address, WAIT_S, isolation_level=None, uri=True)) as database:
                database.execute("PRAGMA synchronous = EXTRA")  # or a power cut could bring a used ticket back
                database.execute(f"BEGIN {kind}")
                yield database
                database.execute("COMMIT")
        except sqlite3.Error as error:
            raise FacepadError(f"Cannot use the ticket file {self._path}: {error}.") from error

    def _prepare(self, database: sqlite3.Connection) -> None:
        query = "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        [(owner, version, table_count)] = database.execute(query)
        if not owner and not table_count:
            for statement in _SCHEMA:
                database.execute(statement)
        elif owner != _APPLICATION_ID:
            raise FacepadError(f"{self._path} is a database of something other than tickets; choose another file.")
        elif version > FORMAT_VERSION:
            raise FacepadError(f"The ticket file {self._path} has the newer format {version}; upgrade facepad.")


def _hash(ticket: str) -> bytes:
    return hashlib.sha256(ticket.encode()).digest()
