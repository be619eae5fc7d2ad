"""A job's result, together with the evidence that its page shows."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from foreman.apis.messages import Request
from foreman.cases.case import Step
from foreman.clients.client import DisputedError, NotRecordedError, UnusableRecordingError
from foreman.files.errors import Fault
from foreman.project.known_failures import Failure, as_declared
from foreman.run.covering import declared_covers
from foreman.run.judging import Verdicts
from foreman.run.meter import Meter
from foreman.run.results import Cover, Result
from foreman.run.selection import Job
from foreman.scorers.verdicts import Status
from foreman.tapes.variation import VARIES


class JobRun(NamedTuple):
    job: Job
    result: Result
    verdicts: tuple[Verdicts, ...] = ()  # for each sample; of a dataset, its first row's
    unanswered: Request | None = None  # what would be sent, if it has not been recorded
    date: str | None = None
    verdicts_of: Callable[[int], tuple[Verdicts, ...]] | None = None  # judges a dataset's row again, for its page
    unanswered_step: Step | None = None  # if the scenario has steps


class Conclusion(NamedTuple):
    status: Status
    reason: str | None
    summary: str

    @classmethod
    def of(cls, fault: Fault) -> "Conclusion":
        return cls("error", fault.code, str(fault))


def result_for(
    job: Job,
    cassette: str | None,
    conclusion: Conclusion,
    meter: Meter | None = None,
    by_rule: Iterable[Cover] = (),
    **more: Any,
) -> Result:
    scenario, model = job
    status, reason, summary = conclusion
    if meter and meter.past_cap and not scenario.judges and model.api == "chat" and not model.max_tokens_key:
        setting = f'max_tokens_key = "max_tokens" in [models.{model.name}]'
        summary += f" A reply passed `max_output_tokens`: this server may need {setting}."
    if meter and meter.returns_anew:
        summary += " The function returns something else than when it was recorded."
        summary += " `foreman record` stores that, with no call."
    sizes: dict[str, Any] = {"passed": 0, "total": scenario.samples, "min_pass": scenario.min_pass, "fingerprint": None}
    return Result(
        id=scenario.id,
        model=model.name,
        status=status,
        reason=reason,
        summary=summary,
        title=scenario.title,
        why=scenario.why,
        contract=scenario.contract.name,
        tags=scenario.tags,
        variant=scenario.variant,
        file=scenario.file,
        cassette=cassette,
        is_declared=model.name in scenario.known_failures,
        selector=job.selector,
        contracts=tuple(contract.name for contract in scenario.contracts),
        covers=tuple(dict.fromkeys([*declared_covers(scenario), *by_rule])),
        **(meter.measures()._asdict() if meter else {}),
        **(sizes | more),
    )


def unrecorded(error: NotRecordedError) -> Fault:
    if isinstance(error, UnusableRecordingError):
        return error.fault
    if isinstance(error, DisputedError):
        found = f"The cassette's lines {' and '.join(map(str, error.lines))} give different replies, with one date."
        return Fault("corrupt", found, "Remove all but one, or record again.")
    if error.stale is None:
        return Fault("missing", "Nothing has been recorded for this scenario and model.")
    parts = list(dict.fromkeys(cause.part for cause in error.causes))
    if VARIES in parts:
        return Fault("stale", "The function's request differs from one run to the next, so no recording can match it.")
    return Fault("stale", f"The cassette is stale: the {' and the '.join(parts)} changed since it was recorded.")


def with_known_failure(job: Job, found: Conclusion, failures: set[Failure], passed: int) -> Conclusion:
    if (known := job.scenario.known_failures.get(job.model.name)) is None:
        return found
    if found.status == "pass" and not known.flaky:
        return Conclusion("fail", None, "This is declared a known failure, but it passes. Remove its `known_failure`.")
    if passed < known.at_least:
        too_few = f"{found.summary} The known failure needs at least {known.at_least:,} to pass, and {passed:,} did."
        return Conclusion("fail" if found.status == "pass" else found.status, found.reason, too_few)
    if found.status == "pass":
        return found
    if known.excuses(failures):
        return Conclusion("known", None, f"A known failure: {known.because}")
    listed, failing = ", ".join(sorted(known.fails)), ", ".join(as_declared(failures))
    return found._replace(summary=f"{found.summary} The known failure lists [{listed}], but what fails is [{failing}].")
