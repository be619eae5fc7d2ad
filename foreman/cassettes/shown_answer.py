"""The `answer:` that a cassette opens with, for whoever reviews its diff. It is never judged: the reply is."""

from collections.abc import Callable, Sequence

from foreman.cassettes.calls import Call, Take
from foreman.files.errors import InvalidFileError, Problem
from foreman.files.json_reader import NotJsonError, read_json
from foreman.files.values import Json, same, word


def shown_answer(takes: Sequence[Take]) -> Json:
    """As data, unless YAML would read that back as something else."""
    as_data = _labelled(takes, _as_data)
    return as_data if _survives_yaml(as_data) else _labelled(takes, _as_text)


def agrees(shown: Json, takes: Sequence[Take]) -> bool:
    return any(same(shown, _labelled(takes, form)) for form in (_as_data, _as_text))


def _labelled(takes: Sequence[Take], form: Callable[[Call], Json]) -> Json:
    answers = {}
    for sample, take in enumerate(takes, 1):
        for number, call in enumerate(take, 1):
            label = [f"sample {sample}" if len(takes) > 1 else "", f"call {number}" if len(take) > 1 else ""]
            answers[", ".join(filter(None, label))] = form(call)
    return answers.get("", answers)


def _as_text(call: Call) -> str | None:
    """Of a function's run, the last reply."""
    reply = next((each.response for each in reversed(call.exchanges) if each.response), None)
    if reply is None:
        return None
    text = reply.text or "\n".join(word(each.arguments) for each in reply.tool_calls)
    return text.encode(errors="backslashreplace").decode()


def _as_data(call: Call) -> Json:
    text = _as_text(call)
    try:
        return text and read_json(text)
    except NotJsonError:
        return text


def _survives_yaml(value: Json) -> bool:
    from foreman.files.yaml_reader import parse_yaml
    from foreman.files.yaml_writer import dump_unfolded

    problems: list[Problem] = []
    try:
        read, _ = parse_yaml(dump_unfolded({"answer": value}), "", problems, by_pyyaml=True)
    except InvalidFileError:
        return False
    return not problems and same(read["answer"], value)
