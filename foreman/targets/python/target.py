"""Asking the user's own function."""

import contextlib
import pickle
from dataclasses import dataclass
from typing import Any, Self

from foreman.apis.messages import Response, Text
from foreman.contract.answers import ParsedAnswer, unusable
from foreman.contract.python_values import as_json
from foreman.files.errors import Fault
from foreman.files.values import KIND_WORDS, Json, compact, has_type, kind, same
from foreman.project.contract import Contract
from foreman.project.step_source import StepSource
from foreman.project.user_function import UserFunction
from foreman.prompts.hidden import visible
from foreman.targets.python.protocol import Returned
from foreman.targets.target import Target
from foreman.targets.trace import Conversation, Trace


@dataclass(frozen=True, eq=False)
class FunctionTarget(Target):
    contract: Contract
    function: UserFunction
    heading = "What the function returned"
    sends_requests = False

    @classmethod
    def load(cls, source: StepSource) -> Self | None:
        if source.contract.function is None:
            return None
        if source.data.get("attachments"):
            advice = "a function is given only the record. Name the file in `input`."
            source.problems.append((source.location / "attachments").problem(advice))
        return cls(source.contract, source.contract.function)

    @property
    def takes_model(self) -> bool:
        from foreman.targets.python.running import inspect_function

        return inspect_function(self.function).takes_model

    @property
    def fault(self) -> Fault | None:
        from foreman.targets.python.running import inspect_function

        return inspect_function(self.function).returned.fault

    def answer(self, conversation: Conversation) -> Trace:
        from foreman.targets.python.running import FunctionCall

        given = as_json(visible(conversation.record, self.contract.facts.record))
        returned = conversation.client.answer(FunctionCall(conversation.model, self.function, given))
        exchanges = conversation.client.calls[-1].exchanges
        last = next((each.response for each in reversed(exchanges) if each.response), None)
        return conversation.trace(self._read(returned, conversation.record, last), response=last)

    def _read(self, returned: Returned, record: Json, last: Response | None) -> ParsedAnswer:
        if returned.fault:
            frames = [f"at {frame}" for frame in returned.frames[-8:]]
            return ParsedAnswer(None, None, returned.fault.code, [str(returned.fault), *frames])
        data, leaves = returned.data, self.contract.answers.schema.shape.leaves
        # An SDK's `.parsed` is None after a refusal.
        if data is None and last and last.finish and last.finish != "tool-call":
            return self.contract.prompts.read(last)
        if not any(not leaf.types or has_type(data, leaf.types) for leaf in leaves) and not returned.pickled:
            wanted = " or ".join(dict.fromkeys(KIND_WORDS[name] for leaf in leaves for name in leaf.types))
            found = "None" if data is None else KIND_WORDS[kind(data)]
            return unusable(
                "app", f"{self.function.reference} returned {found}, but the contract's answer is {wanted}.", data
            )
        parsed = self.contract.answers.read_python(self._instance(returned), record)
        return (
            self._as_validated_once(parsed, record, last) if parsed.reason and parsed.revalidated and last else parsed
        )

    def _as_validated_once(self, parsed: ParsedAnswer, record: Json, last: Response) -> ParsedAnswer:
        """A validator may refuse its own result. An instance that is just what the reply gives has conformed."""
        written = next((call.arguments for call in last.tool_calls), last.text)
        text = written if isinstance(written, str) else compact(written)
        own = self.contract.prompts.read(last._replace(parts=(Text(text),), finish=None), record)
        is_untouched = not own.reason and same(own.judged, parsed.judged)
        return own._replace(revalidated=parsed.revalidated) if is_untouched else parsed

    def _instance(self, returned: Returned) -> Any:
        """The function's own object, for a contract that knows its class and so will not validate it again."""
        if returned.pickled and self.contract.answers.has_instances:
            with contextlib.suppress(Exception):  # its class may be one that only the function's process can import
                return pickle.loads(returned.pickled)
        return returned.data
