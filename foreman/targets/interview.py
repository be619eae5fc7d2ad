"""A second model, playing a person who knows only some facts.

This wording is part of every interview's fingerprint: a change to it needs a new `prompt_format`.
"""

from collections.abc import Iterator

from foreman.apis.messages import Message, Request
from foreman.cases.scenario import Interview
from foreman.checks.path_types import PathType
from foreman.files.values import Json, members, pretty
from foreman.project.contract import Contract
from foreman.prompts.message import message

_ROLE = """\
You play a person who is being interviewed. You know these facts, and nothing else:

{facts}

Answer the last question in one or two sentences, in the first person. Give only what it asks for. If the facts do \
not say, answer that you do not know."""


def person_request(interview: Interview, heard: list[Message]) -> Request:
    return Request(
        (Message.of("system", _ROLE.format(facts=message(interview.facts, None))), *heard), in_conversation=True
    )


def spoken(contract: Contract, answer: Json) -> Message:
    """What the person hears of an answer: its x-prose fields, or all of it if it has none."""
    prose = list(_prose(answer, PathType.of(contract.answers.schema.shape)))
    return Message.of("user", "\n".join(prose) or (answer if isinstance(answer, str) else pretty(answer)))


def _prose(value: Json, path_type: PathType) -> Iterator[str]:
    if isinstance(value, dict | list):
        for step, item in members(value):
            yield from _prose(item, path_type.member_if_known(step))
    elif isinstance(value, str) and value.strip() and path_type.is_prose:
        yield value
