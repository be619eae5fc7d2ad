"""A job's result, together with the evidence that its page shows."""

from typing import Any, NamedTuple

from foreman.apis.messages import Request
from foreman.clients.replaying import NotRecordedError
from foreman.files.errors import Fault
from foreman.project.known_failures import Failure, as_declared
from foreman.run.results import Result, Status
from foreman.run.samples import Meter
from foreman.run.selection import Job
from foreman.scorers.verdicts import Verdict
from foreman.targets.python.matching import VARIES


class Judgement(NamedTuple):
    job: Job
    result: Result
    verdicts: tuple[tuple[Verdict, ...], ...] = ()  # for each sample, those of its steps
    unanswered: Request | None = None  # what would be sent, if it has not been recorded
    date: str | None = None


def result_for(
    job: Job, cassette: str | None, verdict: tuple[Status, str | None, str], meter: Meter | None = None, **more: Any
) -> Result:
    scenario, model = job
    status, reason, summary = verdict
    if meter and meter.past_cap and model.api == "chat" and not model.max_tokens_key:
        setting = f'max_tokens_key = "max_tokens" in [models.{model.name}]'
        summary += f" A reply passed `max_output_tokens`: this server may need {setting}."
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
        **(meter.measures()._asdict() if meter else {}),
        **(sizes | more),
    )


def unrecorded(error: NotRecordedError) -> Fault:
    if error.stale is None:
        return Fault("missing", "Nothing has been recorded for this scenario and model.")
    parts = list(dict.fromkeys(cause.part for cause in error.causes))
    if VARIES in parts:
        return Fault("stale", "The function's request differs from one run to the next, so no recording can match it.")
    return Fault("stale", f"The cassette is stale: the {' and the '.join(parts)} changed since it was recorded.")


def with_known_failure(
    job: Job, verdict: tuple[Status, str | None, str], failures: set[Failure], passed: int
) -> tuple[Status, str | None, str]:
    status, reason, summary = verdict
    if (known := job.scenario.known_failures.get(job.model.name)) is None:
        return verdict
    if status == "pass" and not known.flaky:
        return "fail", None, "This is declared a known failure, but it passes. Remove its `known_failure`."
    if passed < known.at_least:
        too_few = f"{summary} The known failure needs at least {known.at_least:,} to pass, and {passed:,} did."
        return ("fail", None, too_few) if status == "pass" else (status, reason, too_few)
    if status == "pass":
        return verdict
    if known.excuses(failures):
        return "known", None, f"A known failure: {known.because}"
    declared, found = ", ".join(sorted(known.fails)), ", ".join(as_declared(failures))
    return status, reason, f"{summary} The known failure lists [{declared}], but what fails is [{found}]."
