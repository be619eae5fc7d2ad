"""From a job's cassette to its result. Nothing here opens a socket or imports an SDK."""

from collections.abc import Sequence

from foreman.cassettes.cassette import EMPTY, Cassette
from foreman.cassettes.store import Store, partial_path
from foreman.clients.client import UnusableRecordingError
from foreman.files.errors import Fault, InvalidFileError
from foreman.files.values import count
from foreman.run.covering import covers_by_rule
from foreman.run.datasets import judge_dataset
from foreman.run.habits import habit_behind
from foreman.run.job_runs import Conclusion, JobRun, result_for, unrecorded, with_known_failure
from foreman.run.judging import JudgedCase, Unanswered, first_error, judge_case
from foreman.run.meter import Meter
from foreman.run.results import Sample
from foreman.run.rows import ReplayOptions
from foreman.run.samples import gated_records, sample_of
from foreman.run.selection import Job


def replay(job: Job, store: Store, failure: Fault | None = None, *, options: ReplayOptions | None = None) -> JobRun:
    """`failure` is why a live call for this job has just failed, if one has."""
    options = options or ReplayOptions()
    if job.fault:
        return JobRun(job, result_for(job, None, Conclusion.of(job.fault)))
    path = job.cassette_path(store)
    name = store.name(path) if job.scenario.asks else None
    judge = judge_dataset if job.scenario.dataset else judge_scenario
    try:
        job_run = judge(job, store.open(path) if name else EMPTY, name, failure, options)
    except InvalidFileError as error:
        if error.problems[0].file != name:  # a prompt's template, which is the project's fault
            raise
        corrupt = Fault("corrupt", f"The cassette is corrupt. {error.problems[0]}")
        return judge(job, EMPTY, name, failure or corrupt, options)
    if failure and job_run.result.status != "error":  # the earlier recording is not the answer that was asked for
        kept = Conclusion("error", failure.code, f"{failure} The earlier recording is kept.")
        return JobRun(job, result_for(job, name, kept))
    if failure and job_run.unanswered_step:
        return _at_the_failed_step(job_run, store.open_if_sound(partial_path(path)), store.open_if_sound(path))
    return job_run


def _at_the_failed_step(job_run: JobRun, waiting: Cassette, cassette: Cassette) -> JobRun:
    """The steps before it were answered, though they are not in the cassette yet."""
    job, result = job_run.job, job_run.result
    if not isinstance(judged := judge_case(job, job.scenario.case(), waiting, cassette), Unanswered):
        return job_run
    step = job.scenario.steps[judged.step]
    result = result._replace(summary=f"{result.summary} That was at the step '{step.name}'.")
    return job_run._replace(result=result, unanswered=judged.error.request, unanswered_step=step)


def judge_scenario(
    job: Job, cassette: Cassette, name: str | None, failure: Fault | None, options: ReplayOptions
) -> JobRun:
    judged = judge_case(job, job.scenario.case(), cassette)
    if isinstance(judged, Unanswered):
        error = judged.error
        conclusion = Conclusion.of(failure or _missing(job, judged, cassette))
        digest = None if error.question.is_function else error.question.fingerprint
        result = result_for(job, name, conclusion, fingerprint=digest, stale=error.causes)
        step = job.scenario.steps[judged.step] if job.scenario.has_steps else None
        return JobRun(job, result, unanswered=error.request, date=cassette.date, unanswered_step=step)
    meter, samples = Meter(), tuple(map(sample_of, judged.samples))
    meter.add(judged.samples, job.models_called)
    calls = [call for verdict in judged.samples[0] for call in verdict.trace.calls]
    texts = {tuple(each.trace.response.text for each in sample if each.trace.response) for sample in judged.samples}
    result = result_for(
        job,
        name,
        _conclusion(job, judged, samples),
        meter,
        covers_by_rule(judged),
        passed=judged.passed,
        fingerprint=calls[0].fingerprint if calls else None,
        identical=len(samples) > 1 and job.model.temperature == 0 and len(texts) == 1,
        samples=samples,
        gated=tuple(gated_records(judged.samples)) if options.compared else (),
    )
    return JobRun(job, result, judged.samples, date=meter.date or None)


def _missing(job: Job, unanswered: Unanswered, cassette: Cassette) -> Fault:
    scenario, (error, sample, step) = job.scenario, unanswered
    fault, has_calls = unrecorded(error), bool(cassette.take("", sample))
    if isinstance(error, UnusableRecordingError):
        return fault
    if error.stale is None and sample and not has_calls:
        return Fault("missing", f"Only {sample} of the {scenario.samples} samples have been recorded.")
    if not scenario.has_steps or not has_calls:
        return fault
    name = scenario.steps[step].name
    if error.stale is None:
        return Fault("missing", f"The step '{name}' has not been recorded.")
    return Fault(fault.code, fault.message, f"That is from the step '{name}' on.")


def _conclusion(job: Job, judged: JudgedCase, samples: Sequence[Sample]) -> Conclusion:
    if judged.status == "error":
        return Conclusion("error", judged.reason, first_error(judged.samples).violations[0])
    if judged.wrong_releases:
        is_declared = job.model.name in job.scenario.known_failures
        times = f" in {judged.wrong_releases} of {len(samples)} samples," if len(samples) > 1 else ""
        excuse = " Neither `min_pass` nor `known_failure` excuses that." if is_declared or len(samples) > 1 else ""
        return Conclusion("fail", None, f"The Gate released{times} where this scenario expects a hold.{excuse}")
    if len(samples) > 1:
        summary = f"{judged.passed} of {len(samples)} samples passed, and {job.scenario.min_pass} must."
    else:
        summary = _summary_of_one(job, samples[0])
    if habit := next(filter(None, (habit_behind(step) for sample in judged.samples for step in sample)), None):
        summary += f" {habit}"
    failures = {failure for sample in samples for failure in sample.failures}
    return with_known_failure(job, Conclusion(judged.status, judged.reason, summary), failures, judged.passed)


def _summary_of_one(job: Job, sample: Sample) -> str:
    scenario = job.scenario
    subject = "Each step's answer" if scenario.has_steps else "The answer"
    if sample.status == "pass":
        return f"{subject} conformed to the contract, and every assertion held."
    at_step = f" The first step to go wrong is '{sample.first_to_go_wrong.name}'." if scenario.has_steps else ""
    if sample.status == "fail":
        broken = sum(not check.ok for check in sample.checks)
        return f"{subject} conformed to the contract, but {count(broken, 'check')} did not hold.{at_step}"
    if sample.reason == "raised":
        found = "The function raised an exception after the model's reply."
    elif scenario.asks:
        found = "The model answered, but not within the contract."
    else:
        found = "The given answer is not within the contract."
    return found + (at_step or " No assertion was run.")
