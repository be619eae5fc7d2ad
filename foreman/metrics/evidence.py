"""Which rows of a dataset say something new about how often an answer is right."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from foreman.metrics.metric import LabelledRow, ScorersByStep, distinct_labels
from foreman.scorers.gate import ExpectedGate, expected_gate
from foreman.scorers.scorer import Scorer


class Evidence:
    def __init__(self, rows: Sequence[LabelledRow]) -> None:
        self.rows = rows
        self._labels = distinct_labels(rows)

    @cached_property
    def expects_a_hold(self) -> bool:
        gates = (expected_gate(scorers) for each in self._labels for scorers in each.scorers.values())
        return any(gate and gate.decision == "hold" for gate in gates)

    @cached_property
    def checks_releases(self) -> bool:
        """Whether any row could fail, once it is released."""
        return self._has_checking_labels or any(self._can_fail_a_release(each.scorers) for each in self._labels)

    @cached_property
    def labelled(self) -> list[bool]:
        """For each row. Where others have labels, a row without one passes for want of a check."""
        if not self._has_checking_labels:
            return [True] * len(self.rows)
        checking = {id(each) for each in self._labels if self._can_fail_a_release(each.own)}
        return [row.has_likes or id(row.labels) in checking for row in self.rows]

    def by_question(self, outcomes: Iterable[bytes], counted: Iterable[bool]) -> list[bytes]:
        """Rows that ask the same share one answer, so they count once, with the largest of each of their outcomes."""
        found: dict[str, bytes] = {}
        for row, own, counts in zip(self.rows, outcomes, counted, strict=True):
            if counts:
                earlier = found.setdefault(row.question, own)
                found[row.question] = own if earlier == own else bytes(map(max, earlier, own))
        return list(found.values())

    @cached_property
    def _has_checking_labels(self) -> bool:
        return bool(self.rows[0].like_templates) or any(self._can_fail_a_release(each.own) for each in self._labels)

    def _can_fail_a_release(self, scorers: ScorersByStep) -> bool:
        def can(scorer: Scorer) -> bool:
            return self.expects_a_hold if isinstance(scorer, ExpectedGate) else scorer.asserts

        return any(can(each) for step in scorers.values() for each in step)
