"""Reads the captures of an evaluation, and keeps what its report must say of them."""

import os
from pathlib import Path

from facepad._data.data_sets import DataSet
from facepad._data.runner import Runner
from facepad._data.samples import Data, Sample, data_in_words, read_samples, sources_of
from facepad.evaluation.protocols.oulu_npu.files import SIMULATED_MARK


class Sources:
    def __init__(self, runner: Runner, needs_subjects: bool = True) -> None:
        self._notify, self._needs_subjects = runner.notify, needs_subjects
        self.facts: dict[str, str] = {}
        self.notes: list[str] = []

    def read(self, data: Data | None, role: str = "Data") -> list[Sample]:
        if not data:
            return []
        samples = read_samples(data, self._on_subjects, needs_subjects=self._needs_subjects)
        self.facts[role] = data_in_words(data, samples)
        for path in (Path(source) for source in sources_of(data) if isinstance(source, str | os.PathLike)):
            if (published := DataSet.parse(path)) and (published.folder / SIMULATED_MARK).exists():
                self.notes.append(f"{published.folder} is simulated. The figures say nothing about {published.name}.")
        return samples

    def _on_subjects(self, sentence: str) -> None:
        self._notify(sentence)
        self.facts["Subjects"] = f"{self.facts.get('Subjects', '')} {sentence}".strip()
