"""Every scorer, in the order in which results list their checks."""

from foreman.scorers.calls import Calls
from foreman.scorers.expect import Expect
from foreman.scorers.gate import ExpectedGate
from foreman.scorers.handed_input import HandedInput
from foreman.scorers.python.scorer import PythonChecks
from foreman.scorers.scorer import Scorer
from foreman.scorers.simulate import Simulate
from foreman.scorers.until import Until

SCORERS: tuple[type[Scorer], ...] = (Expect, Calls, HandedInput, Until, ExpectedGate, Simulate, PythonChecks)
