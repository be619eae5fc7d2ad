"""Every target."""

from foreman.targets.given import GivenTarget
from foreman.targets.interview import InterviewTarget
from foreman.targets.prompt import PromptTarget
from foreman.targets.python.target import FunctionTarget
from foreman.targets.target import Target

# The first that takes a step answers it.
TARGETS: tuple[type[Target], ...] = (InterviewTarget, GivenTarget, FunctionTarget, PromptTarget)
