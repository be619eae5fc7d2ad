"""What `calibrate` found, for a terminal, as a page and as JSON."""

from collections.abc import Iterator
from typing import NamedTuple

from foreman.files.errors import Problem
from foreman.files.values import Json, count, inline
from foreman.report import words
from foreman.report.documents import FORMAT
from foreman.report.explain import one_line
from foreman.report.plots import ticks
from foreman.run.selection import Job
from foreman.shipping.bound import Bound
from foreman.shipping.calibration import Calibration, Point


class CalibrationReport(NamedTuple):
    job: Job
    bound: Bound
    found: Calibration

    @property
    def sentence(self) -> str:
        found, path, most = self.found, one_line(self.bound.check.path.text), words.at_most(self.found.max_error)
        if chosen := found.chosen:
            released = f"the Gate releases {words.percent(chosen.released / found.rows)} of the rows"
            claim = f"with 95% confidence at most {most} of those are wrong"
            return f"With the bound on {path} at {inline(chosen.bound)}, {released}, and {claim}."
        opening = f"No bound on {path} can be shown to keep the release error within {most}"
        if rows := found.rows_needed:
            return f"{opening} on {count(found.rows, 'row')}: it would take about {rows:,} like them."
        cause = "at every bound more than that were wrong" if found.curve else "no bound releases a row"
        fewest = count(found.releases_needed, "released row")
        return f"{opening}: {cause}, and even with none wrong it would take {fewest}."

    @property
    def change(self) -> Problem | None:
        """The line to change, after its file and its number."""
        check, chosen = self.bound.check, self.found.chosen
        if chosen is None:
            return None
        return self.bound.location.problem(f"{check.op.name}: {{{check.path.text}: {inline(chosen.bound)}}}")

    def figures(self, point: Point) -> str:
        released = f"{point.released:,} of {count(self.found.rows, 'row')} released"
        return f"{released}, {point.wrong:,} wrong, so at most {words.at_most(point.upper)}"

    def lines(self) -> Iterator[str]:
        yield self.sentence
        yield words.ASSUMPTION
        yield ""
        for label, point in (("today", self.found.today), ("found", self.found.chosen)):
            if point:
                yield f"{label}  {inline(point.bound)}: {self.figures(point)}"
        if self.found.chosen and self.found.chosen.bound == self.found.today.bound:
            yield "\nThat is the bound that the Gate has. Change nothing."
        elif self.change:
            yield f"\nIn the rule '{one_line(self.bound.rule.name)}', change this line:\n{one_line(str(self.change))}"

    def json(self) -> Json:
        found, change = self.found, self.change
        return {
            "format": FORMAT,
            "id": self.job.scenario.id,
            "model": self.job.model.name,
            "rule": self.bound.rule.name,
            "path": self.bound.check.path.text,
            "max_error": found.max_error,
            "summary": self.sentence,
            "assumes": words.ASSUMPTION,
            "rows": found.rows,
            **(found.chosen._asdict() if found.chosen else dict.fromkeys(Point._fields)),
            "rows_needed": None if found.chosen else found.rows_needed,
            "change": change and {"file": change.file, "line": change.line, "text": change.message},
            "today": found.today._asdict(),
            "curve": [each._asdict() for each in found.curve],
        }

    def page(self, page: str) -> bytes:
        from foreman.report.rendering import render

        found = self.found
        # The bounds that release few rows have intervals that would dwarf the rest.
        highest = max(2 * found.max_error, *(1.15 * (each.rate or 0) for each in (found.today, *found.curve)))
        lowest_upper = min((each.upper for each in found.curve), default=0)
        return render("calibrate.html", page, report=self, y_ticks=ticks(0, min(1, max(highest, 1.15 * lowest_upper))))
