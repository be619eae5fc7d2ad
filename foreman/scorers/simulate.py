"""`simulate`: an answer that is a flow, fired in a simulated world. Only a project with one imports the flow engine."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from foreman.checks.assertions import Check, Checked
from foreman.checks.parsing import checks_schema
from foreman.files.file_schema import TEXT, closed, described_as, list_of
from foreman.files.values import Json, inline
from foreman.project.known_failures import Failure
from foreman.project.step_source import StepSource
from foreman.scorers.scorer import Scored, Scorer
from foreman.targets.target import Target
from foreman.targets.trace import Trace

if TYPE_CHECKING:
    from foreman.flows.world import World
    from foreman.scorers.simulated_cases import SimulatedCase


@dataclass(frozen=True, eq=False)
class Simulate(Scorer):
    world: "World"
    cases: "tuple[SimulatedCase, ...]"
    key = "simulate"

    @classmethod
    def schema(cls, *, for_editors: bool) -> Json:
        advance, checks = {}, None
        if for_editors:
            from foreman.flows.session import ADVANCE_SCHEMA

            advance, checks = ADVANCE_SCHEMA, checks_schema()
        case = {
            "name": described_as("Name the case.", TEXT),
            "advance": described_as("What happens in the world, in order.", list_of(advance)),
            "expect": described_as("Assert on calls, fired, runs, world, state or plan.", checks),
        }
        purpose = "Cases to fire the answer in, for a contract with x-world."
        return described_as(purpose, list_of(closed(case, "name", "expect"), 1))

    @classmethod
    def load(cls, source: StepSource, target: Target) -> Self:
        from foreman.flows.answers import FlowAnswers
        from foreman.scorers.simulated_cases import parse_cases

        answers, location = source.contract.answers, source.location / "simulate"
        if not isinstance(answers, FlowAnswers):
            raise location.error(f"`simulate` needs an answer that is a flow. Add `x-world` to {source.contract.file}.")
        return cls(answers.world, parse_cases(source.data["simulate"], location, answers.world, source.problems))

    def score(self, trace: Trace) -> Scored:
        """Its evidence is each case with its simulation."""
        from foreman.flows.simulation import simulate

        simulations = [(case, simulate(self.world, trace.output.nulls_dropped, case.advance)) for case in self.cases]
        checks = []
        for case, simulation in simulations:
            if simulation.failure:
                checks.append(Checked("simulate", "runs", False, simulation.failure, case.name))
            checks += [check.apply(simulation.evidence, case=case.name) for check in case.checks]
        return Scored(checks, simulations)

    def failures(self) -> Iterable[Failure]:
        return (Failure(case.name) for case in self.cases)

    def assertions(self) -> Iterable[tuple[str, Check]]:
        return ((f"{case.name} {inline(case.advance)}", check) for case in self.cases for check in case.checks)

    def demands(self) -> dict[str, str]:
        return {}
