"""What calls may cost, before they are made."""

from collections.abc import Sequence

from foreman.apis.messages import Request, Usage
from foreman.apis.model import Model
from foreman.cassettes.calls import Call
from foreman.clients.endpoints import ENDPOINTS
from foreman.clients.prices import Billed, cost_usd
from foreman.files.values import compact

_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_ATTACHMENT = 1500
_TOKENS_PER_ANSWER = 300


def guess_tokens(model: Model, request: Request | None, earlier: Sequence[Call]) -> Usage:
    """An earlier answer is the best guess of an answer's length."""
    usages = [each.response.usage for call in earlier[:1] for each in call.exchanges if each.response]
    if request is None or (earlier and earlier[0].function):
        return Usage(sum(each.input or 0 for each in usages), sum(each.output or 0 for each in usages))
    characters = sum(len(message.text) for message in request.messages) + len(compact(request.schema))
    said = (usages[0].output if usages else None) or _TOKENS_PER_ANSWER
    asked = characters // _CHARACTERS_PER_TOKEN + _TOKENS_PER_ATTACHMENT * len(request.files)
    return Usage(asked, min(said, model.max_output_tokens or said))


def estimate(model: Model, calls: Sequence[Usage]) -> tuple[int, float | None]:
    """The tokens of these calls, and their cost."""
    asked, said = sum(each.input or 0 for each in calls), sum(each.output or 0 for each in calls)
    if not calls:
        return 0, 0
    if model.provider not in ENDPOINTS or not asked + said:
        return asked + said, None
    if model.price:
        return asked + said, model.price.of(Usage(asked, said))
    endpoint, mean = ENDPOINTS[model.provider], Usage(asked // len(calls), said // len(calls))
    cost = cost_usd(endpoint.url(model), endpoint.price_list, (model.model,), Billed(mean))
    return asked + said, None if cost is None else cost * len(calls)
