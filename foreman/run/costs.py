"""What a call cost: at its model's `price`, or else at the price that was stored with it."""

from collections.abc import Iterator, Sequence

from foreman.apis.model import Model
from foreman.apis.protocol import dig
from foreman.cassettes.calls import Call, Exchange
from foreman.files.json_reader import json_or_none
from foreman.project.user_function import HttpRules


def costs_of(call: Call, models: Sequence[Model], rules: HttpRules | None = None) -> Iterator[float | None]:
    """One for each reply of a model. Of several models under one name, the first counts."""
    if not any(model.price for model in models):
        models = ()  # finding which was asked parses a function's request
    for exchange in call.exchanges:
        if reply := exchange.response:
            asked = next((model for model in models if _was_asked(model, call, exchange)), None)
            cost = asked.price.of(reply.usage) if asked and asked.price else exchange.cost_usd
            yield cost if reply.usage.total else None  # a server that counts nothing says 0
        elif rules and rules.is_a_models_reply(exchange):  # whose tokens Foreman cannot read
            yield None


def _was_asked(model: Model, call: Call, exchange: Exchange) -> bool:
    if not call.function:
        return bool(call.settings.get("model") == model.model)
    # A function may call other models besides the one that it is handed.
    named = dig(json_or_none(exchange.request_text), "model")
    return named == model.model or any(f"/{model.model}{end}" in exchange.url for end in ":/")
