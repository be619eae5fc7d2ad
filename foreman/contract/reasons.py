"""Why a Gate held, in more words than a Decision's `because`."""

from foreman.contract.facts import Fact
from foreman.contract.gate import Decision, Gate
from foreman.files.values import Json


def fact_words(fact: Fact) -> str:
    return f"{fact.path} {fact.demand}; it {fact.reading}"


def blockers(decision: Decision) -> list[tuple[str, str]]:
    """For a hold by default: each release rule, with a fact that kept it from firing."""
    if decision.rule or decision.violations:
        return []
    tried = (step for step in decision.steps if step.rule.effect == "release")
    return [(step.rule.name, fact_words(fact)) for step in tried for fact in step.facts if not fact.truth]


def why_held(gate: Gate, record: Json, answer: Json) -> str | None:
    decision = gate.decide(record, answer)
    if decision.released:
        return None
    if decision.rule:
        return f"The rule '{decision.rule}' fired. {decision.because}"
    blocked = [f"The rule '{rule}' did not fire: {fact}." for rule, fact in blockers(decision)[:3]]
    return " ".join(blocked or [decision.because, *decision.violations[:3]])
