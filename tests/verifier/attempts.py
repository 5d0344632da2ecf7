"""A device that answers tickets, and the evidence format as docs/backend.md gives it."""

import struct

from facepad import Frame


class Clock:
    """A minute passes between any two readings, which leaves time for a session."""

    now, step = 1e9, 60

    def __call__(self):
        self.now += self.step
        return self.now


def answer(pipeline, ticket, pictures, step_ms=66, **options):
    session = pipeline.session(ticket=ticket, **options)
    for _ in session.play((Frame.from_rgb(rgb), 5000.3 + index * step_ms) for index, rgb in enumerate(pictures)):
        pass
    session.finish()
    return session


def bundle(ticket, frames):
    records = (struct.pack(">II", timestamp_ms, len(jpeg)) + jpeg for timestamp_ms, jpeg in frames)
    return b"FPEV\x01" + bytes([len(ticket)]) + ticket.encode() + b"".join(records)


def frames_of(evidence):
    frames, place = [], 6 + evidence[5]
    while place < len(evidence):
        timestamp_ms, size = struct.unpack_from(">II", evidence, place)
        place += 8 + size
        frames.append((timestamp_ms, evidence[place - size : place]))
    return frames


def answering(ticket, evidence):
    return bundle(ticket, frames_of(evidence))
