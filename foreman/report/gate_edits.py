"""What an edit does to a Gate, in words for a terminal, a pull request and a page."""

from collections.abc import Iterator
from typing import NamedTuple

from click import style

from foreman.analysis.gate_changes import Example, Explanation, GateChange, RuleEdit
from foreman.checks.paths import EACH
from foreman.files.values import Json, Steps, inline, members, printable
from foreman.report.answer_lines import AnswerLine, json_lines
from foreman.report.explain import one_line
from foreman.report.markdown import code


class Claim(NamedTuple):
    """Something that was proved."""

    words: str
    example: Example | None = None
    about: Explanation | None = None

    @property
    def notes(self) -> Iterator[tuple[str, str]]:
        """On its example, each after its name."""
        if self.about is None:
            return
        if self.about.deciding:
            yield "turns on", ", ".join(f"{path} = {inline(value)}" for path, value in self.about.deciding.items())
        yield "held", self.about.held_because
        if self.about.scenario:
            yield "based on", self.about.scenario

    def marked(self, source: str) -> list[AnswerLine]:
        """Its example's record or answer, with the deciding facts marked."""
        value, paths = getattr(self.example, source), self.about.deciding if self.about else ()
        marks = {at: False for at, path in _places(value, (), source) if path in paths}
        return list(json_lines(value, marks))


def _places(value: Json, at: Steps, path: str) -> Iterator[tuple[Steps, str]]:
    yield at, path
    for step, item in members(value) if isinstance(value, dict | list) else ():
        yield from _places(item, (*at, step), f"{path}.{EACH if isinstance(step, int) else step}")


def claims(gate: GateChange) -> Iterator[Claim]:
    if gate.released:
        yield Claim("this record and answer were held, and are now released", gate.released, gate.about_released)
    if gate.held:
        yield Claim("this record and answer were released, and are now held", gate.held, gate.about_held)
    if gate.change == "same":
        yield Claim("it is proved to release exactly what it did")
    elif gate.change == "stricter" and not gate.note:
        yield Claim("it is proved to release nothing that was held")
    if gate.note:
        yield Claim(gate.note)


def sides_of(edit: RuleEdit) -> list[tuple[str, str]]:
    return [
        (side, " and ".join(checks) or "no such check") for side, checks in (("was", edit.before), ("now", edit.after))
    ]


def gate_json(gate: GateChange) -> Json:
    parts = {key: getattr(gate, key) for key in ("released", "held", "about_released", "about_held")}
    rules = [each._asdict() for each in gate.rules]
    return gate._asdict() | {key: part and part._asdict() for key, part in parts.items()} | {"rules": rules}


def gate_lines(gate: GateChange) -> Iterator[str]:
    yield "\n" + style(f"The Gate of {one_line(gate.contract)}", fg="red" if gate.may_be_looser else "green", bold=True)
    for edit in gate.rules:
        yield f"  the {edit.effect} rule {one_line(edit.rule)}"
        yield from (f"    {side:<10}{one_line(checks)}" for side, checks in sides_of(edit))
    for index, claim in enumerate(claims(gate)):
        yield f"  {'and' if index else f'{gate.change}:'} {claim.words}"
        yield from (f"    {name:<10}{one_line(text)}" for name, text in claim.notes)
        for name, value in claim.example._asdict().items() if claim.example else ():
            yield f"    {name:<10}{printable(inline(value))}"


def gate_markdown(gate: GateChange) -> Iterator[str]:
    for index, claim in enumerate(claims(gate)):
        opening = "And" if index else f"The Gate of {code(gate.contract)} is **{gate.change}**:"
        yield f"{opening} {claim.words}\n"
        if claim.example:
            yield from (f"- {name}: {code(text, 600)}" for name, text in claim.notes)
            yield from (f"- {name}: {code(inline(value), 2000)}" for name, value in claim.example._asdict().items())
            yield ""
    if gate.rules:
        yield "| Rule | Was | Now |\n|---|---|---|"
        for edit in gate.rules:
            yield f"| {edit.effect} {code(edit.rule)} | {' | '.join(code(text, 600) for _, text in sides_of(edit))} |"
        yield ""
