"""What `calibrate` found, for a terminal, as a page and as JSON."""

from collections.abc import Iterator
from typing import NamedTuple

from foreman.files.errors import Problem
from foreman.files.values import Json, count, inline
from foreman.metrics.evidence import Evidence
from foreman.report import words
from foreman.report.documents import FORMAT
from foreman.report.explain import one_line
from foreman.report.plots import ticks
from foreman.run.selection import Job
from foreman.shipping.calibration import Calibration, Point
from foreman.shipping.movable_check import MovableCheck


class CalibrationReport(NamedTuple):
    job: Job
    movable: MovableCheck
    found: Calibration

    @property
    def sentence(self) -> str:
        found, path, most = self.found, one_line(self.movable.check.path.text), words.at_most(self.found.max_error)
        if chosen := found.chosen:
            released = f"the Gate releases {words.percent(chosen.released / found.rows)} of the rows"
            claim = f"with 95% confidence at most {most} of those are wrong"
            return f"With the bound on {path} at {inline(chosen.bound)}, {released}, and {claim}."
        opening = f"No bound on {path} can be shown to keep the release error within {most}"
        if rows := found.rows_needed:
            return f"{opening} on {count(found.rows, 'row')}: it would take about {rows:,} like them."
        rates = [each.rate for each in found.curve if each.rate is not None]
        cause = f"at the best bound {words.percent(min(rates))} were wrong" if rates else "no bound releases a row"
        fewest = count(found.releases_needed, "released row")
        return f"{opening}: {cause}, and even with none wrong it would take {fewest}."

    @property
    def change(self) -> Problem | None:
        """The line to change, after its file and its number."""
        today, chosen = self.found.today, self.found.chosen
        if chosen is None or (chosen.released, chosen.wrong) == (today.released, today.wrong):
            return None
        return self.movable.line_at(chosen.bound)

    @property
    def advice(self) -> str | None:
        today, chosen = self.found.today, self.found.chosen
        if chosen is None and today.upper <= self.found.max_error:
            return "Today's bound does keep the error that low, provided that you chose it without these rows."
        if chosen is None:
            return None
        if self.change is None:
            return "Today's bound releases the same rows. Change nothing."
        return (
            f"In the rule '{one_line(self.movable.rule.name)}', change {inline(today.bound)} to {inline(chosen.bound)}."
        )

    @property
    def cautions(self) -> list[str]:
        """What else the change would do."""
        found, chosen, dataset = [], self.found.chosen, self.job.scenario.dataset
        if self.change and chosen and chosen.wrong and dataset and Evidence(dataset.rows).expects_a_hold:
            found.append("A run fails if it releases a row that must be held, unless `require` has `wrong_releases`.")
        if self.change and self.change.file != self.movable.contract.file:
            found.append(f"Every contract that takes this rule from {one_line(self.change.file)} changes with it.")
        return found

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
        if self.advice:
            yield f"\n{self.advice}"
        if self.change:
            yield one_line(str(self.change))
        yield from self.cautions

    def json(self) -> Json:
        found, change = self.found, self.change
        return {
            "format": FORMAT,
            "id": self.job.scenario.id,
            "model": self.job.model.name,
            "rule": self.movable.rule.name,
            "path": self.movable.check.path.text,
            "max_error": found.max_error,
            "summary": self.sentence,
            "assumes": words.ASSUMPTION,
            "cautions": self.cautions,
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
