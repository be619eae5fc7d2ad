"""A digest of all that a file's pages are drawn from. While it stays the same, they need not be drawn again."""

import marshal
from collections.abc import Sequence
from functools import lru_cache

from foreman.files.cache import Cache, digest_of
from foreman.files.values import inline
from foreman.judging.judgements import Judgement
from foreman.suite.contract import Contract
from foreman.suite.scenario import Scenario


def sources_digest(family: Sequence[Judgement], cache: Cache) -> bytes | None:
    """None if there is no telling. This run's own results are in it, so no page can outlast its verdict.

    A result's fingerprint stands for its prompt, and so for the templates and the settings that made it.
    """
    first = family[0].job.scenario
    contracts = [_contract_digest(step.contract) for step in first.steps]
    if not cache.is_open or None in contracts or _shows_more(first):
        return None
    files = [cache.digests.get(name or "") for name in (first.file, *(each.result.cassette for each in family))]
    shown = [(each.job.model.model, each.job.model.temperature, each.result) for each in family]
    records = [each.job.scenario.steps[0].input for each in family]  # they may come through `extends`
    # Version 2 of marshal gives equal bytes for equal values.
    return digest_of(repr((contracts, files, shown)).encode() + marshal.dumps(records, 2))


def _shows_more(scenario: Scenario) -> bool:
    """Than its file, its cassettes and its fingerprints account for."""
    return bool(scenario.dataset) or any(
        step.attachments or (scenario.has_steps and step.given) for step in scenario.steps
    )


@lru_cache(maxsize=256)
def _contract_digest(contract: Contract) -> bytes | None:
    """None where a page depends on a function, a validator or a world."""
    answers = contract.answers
    if contract.function or answers.vocabulary or answers.judged_shape is None:
        return None
    schemas = [(shape.parts, shape.defs) for shape in (answers.schema.shape, answers.judged_shape)]
    return digest_of(repr((contract.file, contract.document.text, inline(schemas), answers.code)).encode())
