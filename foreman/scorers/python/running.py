"""Running one check in a worker."""

import pickle
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from foreman.contract.score import Score
from foreman.files.errors import suggest
from foreman.files.values import Json
from foreman.processes import workers
from foreman.project.user_function import UserFunction
from foreman.scorers.python.protocol import BUILT_IN_PARAMETERS, Broken, Order, Signature
from foreman.targets.trace import Trace

_IMPORT_S = 5
_signatures: dict[UserFunction, Signature | Broken] = workers.memo()


def signature_of(function: UserFunction) -> Signature | Broken:
    if function not in _signatures:
        _signatures[function] = _carry_out(Order(function))
    return _signatures[function]


def _carry_out(order: Order) -> Any:
    kind = workers.WorkerKind("foreman.scorers.python.child", "check", order.function.root, _IMPORT_S)
    try:
        return workers.carry_out(kind, order.function, order)
    except workers.WorkerLostError as error:
        advice = " If it is only slow, raise its `timeout_s`." if error.timed_out else ""
        return Broken(f"The check {error}{advice}")


@dataclass(frozen=True, eq=False)
class PythonCheck:
    name: str
    function: UserFunction
    given: dict[str, Json]  # its `with`
    has_parsed: bool  # its contract gives instances

    @cached_property
    def fault(self) -> Broken | None:
        """Why it cannot be called."""
        if isinstance(signature := signature_of(self.function), Broken):
            return signature
        mismatch = self._mismatch(signature)
        return Broken(f"The check {self.function.reference} {mismatch}") if mismatch else None

    @cached_property
    def built_ins_taken(self) -> list[str]:
        signature = signature_of(self.function)
        assert isinstance(signature, Signature)
        return [name for name in BUILT_IN_PARAMETERS if name in signature.parameters or signature.takes_any]

    def _mismatch(self, signature: Signature) -> str | None:
        for key in self.given:
            if key not in signature.parameters and not signature.takes_any:
                own = [name for name in signature.parameters if name not in BUILT_IN_PARAMETERS]
                return f"has no parameter '{key}', which `with` gives. {suggest(key, own)}"
        for name, parameter in signature.parameters.items():
            if parameter.is_required and name not in (*BUILT_IN_PARAMETERS, *self.given):
                return f"needs '{name}'. A check is given `answer`, `parsed`, `record` and the keys of its `with`."
        if "parsed" in signature.parameters and not self.has_parsed:
            return "takes `parsed`, but the contract has no x-pydantic. Take `answer`."
        if not {"answer", "parsed"} & set(self.built_ins_taken):
            return "takes neither `answer` nor `parsed` by name, so no answer could change its verdict. Add one."
        return None

    def run(self, trace: Trace) -> Score | Broken:
        if self.fault:
            return self.fault
        built_ins = {"answer": trace.output.judged, "parsed": trace.output.parsed, "record": trace.record}
        try:
            arguments = pickle.dumps({name: built_ins[name] for name in self.built_ins_taken} | self.given)
        except Exception as error:  # an instance may hold anything
            return Broken(f"The check {self.function.reference} cannot be handed `parsed` ({error}). Take `answer`.")
        outcome: Score | Broken = _carry_out(Order(self.function, arguments))
        return outcome
