"""A page for one scenario on one model."""

from collections.abc import Sequence
from functools import lru_cache

from markupsafe import Markup

from foreman.analysis.audit import Coverage, audit_step
from foreman.cases.chains import continues
from foreman.contract.reasons import blockers
from foreman.report import flow_outline
from foreman.report.answer_lines import answer_lines
from foreman.report.explain import needs_recording
from foreman.report.folder import page_path
from foreman.report.judges import Judge
from foreman.report.rendering import fragment, render
from foreman.report.side_by_side import comparison
from foreman.report.transcript import part_kind, transcript
from foreman.run.job_runs import JobRun


def scenario_page(job_run: JobRun, family: Sequence[JobRun], judges: Sequence[Judge]) -> bytes:
    """`family` is every job in this run that comes from the same file."""
    (scenario, model), result = job_run.job, job_run.result
    index, last = result.representative, scenario.steps[-1]
    verdicts, sample = (job_run.verdicts[index], result.samples[index]) if index is not None else ((), None)
    reached_last = len(verdicts) == len(scenario.steps)
    audit = audit_step(
        scenario, last, verdicts[-1].trace.record if reached_last else None if scenario.has_steps else last.input
    )
    decided = [each.trace.decision for each in verdicts[-1:] if each.trace.decision is not None]
    variants = [each for each in family if each.job.model is model]
    return render(
        "scenario.html",
        page_path(scenario.id, model.name),
        job_run=job_run,
        result=result,
        scenario=scenario,
        model=model,
        sample=sample,
        sample_number=index is not None and len(result.samples) > 1 and index + 1,
        verdicts=verdicts,
        comparisons=list(filter(None, map(comparison, verdicts))),
        blockers=blockers(decided[-1]) if decided else [],
        judges=judges,
        other_models=[each.result for each in family if each.job.scenario is scenario and each is not job_run],
        variants=variants if len(variants) > 1 or scenario.variant else [],
        needs_recording=needs_recording(result),
        audit=audit,
        coverage_table=_coverage_table,
        findings=list(audit.findings()),
        also_passes=audit.coverage.other_than((sample.steps or (sample,))[-1].deciding if sample else {}),
        tools={
            "answer_lines": answer_lines,
            "transcript": transcript,
            "part_kind": part_kind,
            "flows": flow_outline,
            "continues": continues,
        },
    )


@lru_cache(maxsize=256)
def _coverage_table(coverage: Coverage) -> Markup:
    """Many scenarios share one."""
    return fragment("coverage.html", coverage=coverage)
