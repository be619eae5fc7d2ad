"""What a case asks, as text for a reader."""

from collections.abc import Callable

from foreman.cases.case import Case, Step
from foreman.cases.chains import hand_overs
from foreman.files.values import Json, compact, pretty
from foreman.prompts.hidden import visible


def input_words(case: Case) -> str:
    """For what is exported or published, and so without the hidden facts."""
    return _step_by_step(case, lambda step: _record_words(visible(step.input, step.contract.facts.record)))


def whole_input(case: Case) -> str:
    """With the hidden facts, which may be why the Gate decided as it did."""
    return _step_by_step(case, lambda step: record_text(step.input))


def _step_by_step(case: Case, words_of: Callable[[Step], str]) -> str:
    said = []
    for step in case.steps:
        if step.input is not None and not any(hand_overs(step.input)):
            said.append(words_of(step))
        said += [f"[{file.name}]" for file in step.attachments]
    return "\n".join(said)


def _record_words(record: Json) -> str:
    """An input that is one text, or a mapping of one, is shown as that text."""
    only = next(iter(record.values())) if isinstance(record, dict) and len(record) == 1 else record
    return only if isinstance(only, str) else compact(record)


def record_text(record: Json) -> str:
    """Over several lines. A text keeps its line breaks, which JSON would spell out."""
    if not isinstance(record, dict):
        return record if isinstance(record, str) else pretty(record)
    if len(record) == 1:
        return record_text(*record.values())
    texts = {name: value if isinstance(value, str) else pretty(value) for name, value in record.items()}
    return "\n".join(f"{name}:\n{text}\n" if "\n" in text else f"{name}: {text}" for name, text in texts.items())
