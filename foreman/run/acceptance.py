"""`check --live`: whether a provider accepts each contract as it is posted. Nothing is stored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from foreman.apis.messages import Message
from foreman.apis.model import Model
from foreman.cases.chains import hand_overs
from foreman.clients.client import response_in
from foreman.clients.failures import ProviderError
from foreman.clients.live import LiveClient
from foreman.files.values import Json
from foreman.project.contract import Contract
from foreman.run.recorder import check_ready
from foreman.run.selection import Job
from foreman.schemas.examples import example_of
from foreman.targets.prompt import read_response


class Acceptance(NamedTuple):
    contract: str
    model: str
    accepted: bool
    message: str


def post_contracts(contracts: Sequence[Contract], models: Sequence[Model], jobs: Sequence[Job]) -> Iterator[Acceptance]:
    posted = [contract for contract in contracts if not contract.function]
    if posted:
        for model in models:
            check_ready(model)
    for model in models:
        fatal = None
        for contract in posted:
            if fatal:
                yield Acceptance(contract.name, model.name, False, "It was not tried, after the failure above.")
                continue
            record, message = _sample(contract, model, jobs)
            try:
                call = LiveClient(stored=False).send(model, contract.prompts.request(model, record, [message]))
            except ProviderError as error:
                fatal = error.fatal
                yield Acceptance(contract.name, model.name, False, str(error))
            else:
                output, _ = read_response(contract.prompts, model, record, response_in(call))
                note = (
                    f"The reply was no usable answer ({output.reason}): {output.violations[0]}" if output.reason else ""
                )
                yield Acceptance(contract.name, model.name, True, note)


def _sample(contract: Contract, model: Model, jobs: Sequence[Job]) -> tuple[Json, Message]:
    """The record of a scenario of its own; or else a made-up one."""
    for scenario in (job.scenario for job in jobs):
        step = scenario.case().steps[0]
        if step.contract is contract and not any(hand_overs(step.input)):
            return step.input, contract.prompts.message(model.prompt_format, step.input, step.attachments)
    record = example_of(contract.facts.record) if contract.facts.record else None
    return record or {}, Message.of("user", "Give any answer that fits the schema.")
