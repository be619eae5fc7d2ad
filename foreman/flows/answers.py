"""A flow as a contract's answer."""

from dataclasses import dataclass
from functools import cached_property

from foreman.contract.answers import AnswerValidator, ParsedAnswer, conforming
from foreman.files.document import Document
from foreman.files.values import Json
from foreman.flows.prompting import flow_schema, flow_violations, vocabulary
from foreman.flows.world import World
from foreman.schemas.schema import Schema


@dataclass(frozen=True, eq=False)
class FlowAnswers(AnswerValidator):
    world: World

    @cached_property
    def vocabulary(self) -> str:
        return vocabulary(self.world)

    @property
    def code(self) -> str:
        return self.world.catalog_version

    def validate(self, answer: Json, record: Json) -> ParsedAnswer:
        """The world's validator takes the place of the schema, which only steers the model."""
        nulls_dropped, nulls_filled, _ = self.schema.null_forms(answer)
        return conforming(answer, nulls_filled, flow_violations(self.world, nulls_dropped), nulls_dropped)


def flow_answers(world: World, contract_file: str) -> FlowAnswers:
    return FlowAnswers(Schema(flow_schema(world), Document(contract_file, None).root), world)
