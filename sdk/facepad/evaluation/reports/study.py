"""What every evaluation records about itself."""

from dataclasses import dataclass

from facepad.evaluation.reports.report import Report


@dataclass(frozen=True)
class Study:
    """Each kind of evaluation adds its scores. A report is made from a study alone, so a device's can stand in."""

    title: str
    facts: dict[str, str]
    notes: list[str]

    def empty_report(self) -> Report:
        return Report(self.title, dict(self.facts), list(self.notes))
