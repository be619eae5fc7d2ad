"""From a job's cassette to its result. Nothing here opens a socket or imports an SDK."""

from collections import Counter

from foreman.cassettes.calls import Take
from foreman.cassettes.fingerprints import fingerprint
from foreman.cassettes.store import Store
from foreman.clients.replaying import NotRecordedError, ReplayingClient
from foreman.files.errors import Fault, InvalidFileError
from foreman.files.values import count
from foreman.project.project import Project
from foreman.run.datasets import replay_dataset
from foreman.run.judgements import Judgement, result_for, unrecorded, with_known_failure
from foreman.run.results import Sample, Status
from foreman.run.samples import Meter, sample_of
from foreman.run.selection import Job
from foreman.run.steps import run_steps
from foreman.scorers.verdicts import Verdict, judge


def replay(job: Job, project: Project, failure: Fault | None = None, *, processes: int = 1) -> Judgement:
    """`failure` is why a live call for this job has just failed, if one has. `processes` is for a dataset's rows."""
    scenario, store = job.scenario, project.store
    for function in (step.contract.function for step in scenario.steps if step.contract.function and not step.given):
        if unusable := project.inspect(function).returned.fault:
            return Judgement(job, result_for(job, None, ("error", unusable.code, str(unusable))))
    if scenario.dataset:
        return replay_dataset(job, store, failure, processes)
    return _replay_samples(job, store, failure)


def _replay_samples(job: Job, store: Store, failure: Fault | None) -> Judgement:
    scenario, model = job
    path = store.path(scenario.id, model.name)
    name, takes, fault = store.name(path) if scenario.asks else None, tuple[Take, ...](), None
    try:
        takes = store.read(path) if scenario.asks else ()
    except InvalidFileError as corrupt:
        fault = Fault("corrupt", f"The cassette is corrupt. {corrupt.problems[0]}")
    verdicts: list[tuple[Verdict, ...]] = []
    meter = Meter()
    for index in range(scenario.samples):
        client, done = ReplayingClient(takes[index] if index < len(takes) else ()), list[Verdict]()
        try:
            done.extend(map(judge, run_steps(scenario.steps, model, client, scenario.history)))
        except NotRecordedError as error:
            fault = failure or fault or _missing(error, job, index, len(done), bool(client.take))
            digest = (
                fingerprint(error.model, error.request) if error.request and not scenario.contract.function else None
            )
            result = result_for(job, name, ("error", fault.code, str(fault)), fingerprint=digest, stale=error.causes)
            return Judgement(job, result, (), error.request)
        verdicts.append(tuple(done))
        meter.add(client.calls)
    samples = tuple(map(sample_of, verdicts))
    calls = [call for each in verdicts for verdict in each for call in verdict.run.trial.calls]
    texts = {tuple(each.run.trial.response.text for each in sample if each.run.trial.response) for sample in verdicts}
    result = result_for(
        job,
        name,
        _verdict(job, samples),
        meter,
        passed=sum(sample.status == "pass" for sample in samples),
        fingerprint=calls[0].fingerprint if calls else None,
        identical=len(samples) > 1 and model.temperature == 0 and len(texts) == 1,
        samples=samples,
    )
    return Judgement(job, result, tuple(verdicts), None, max((call.date for call in calls), default=None))


def _missing(error: NotRecordedError, job: Job, sample: int, step: int, has_take: bool) -> Fault:
    scenario, fault = job.scenario, unrecorded(error)
    if error.stale is None and sample and not has_take:
        return Fault("missing", f"Only {sample} of the {scenario.samples} samples have been recorded.")
    if not scenario.has_steps or not has_take:
        return fault
    name = scenario.steps[step].name
    if error.stale is None:
        return Fault("missing", f"The step '{name}' has not been recorded.")
    return Fault(fault.code, fault.message, f"That is from the step '{name}' on.")


def _verdict(job: Job, samples: tuple[Sample, ...]) -> tuple[Status, str | None, str]:
    for sample in samples:
        if unjudged := next((each for each in sample.steps or (sample,) if each.status == "error"), None):
            return "error", unjudged.reason, unjudged.violations[0]
    if wrong := sum(sample.wrong_release for sample in samples):
        is_declared = job.model.name in job.scenario.known_failures
        times = f" in {wrong} of {len(samples)} samples," if len(samples) > 1 else ""
        excuse = " Neither `min_pass` nor `known_failure` excuses that." if is_declared or len(samples) > 1 else ""
        return "fail", None, f"The Gate released{times} where this scenario expects a hold.{excuse}"
    failures = {failure for sample in samples for failure in sample.failures}
    return with_known_failure(job, _tally(job, samples), failures, sum(each.status == "pass" for each in samples))


def _tally(job: Job, samples: tuple[Sample, ...]) -> tuple[Status, str | None, str]:
    scenario, misses = job.scenario, [sample for sample in samples if sample.status != "pass"]
    passed = len(samples) - len(misses)
    tally = f"{passed} of {len(samples)} samples passed, and {scenario.min_pass} must." if len(samples) > 1 else None
    subject = "Each step's answer" if scenario.has_steps else "The answer"
    if passed >= scenario.min_pass:
        return "pass", None, tally or f"{subject} conformed to the contract, and every assertion held."
    at_step = f" The first step to go wrong is '{misses[0].first_to_go_wrong.name}'." if scenario.has_steps else ""
    if all(sample.reason for sample in misses):
        reason = Counter(sample.reason for sample in misses).most_common(1)[0][0]
        found = "The model answered, but" if scenario.asks else "The given answer is"
        words = (
            "The function raised an exception after the model's reply."
            if reason == "raised"
            else f"{found} not within the contract."
        )
        return "off-contract", reason, tally or words + (at_step or " No assertion was run.")
    broken = sum(not check.ok for check in misses[0].checks)
    return (
        "fail",
        None,
        tally or f"{subject} conformed to the contract, but {count(broken, 'check')} did not hold.{at_step}",
    )
