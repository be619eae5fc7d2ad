"""Test the decisions that a language model returns as structured output."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from foreman.contract.contract import Contract
    from foreman.contract.gate import Decision, Gate
    from foreman.files.errors import ForemanError
    from foreman.live import Outcome, ask
    from foreman.providers.failures import ProviderError

__version__ = "0.1.0"
__all__ = ["Contract", "Decision", "ForemanError", "Gate", "Outcome", "ProviderError", "ask"]

# pytest imports this package in every project that has it installed, so names load on first use.
_HOMES = {
    "Contract": "contract.contract",
    "Decision": "contract.gate",
    "ForemanError": "files.errors",
    "Gate": "contract.gate",
    "Outcome": "live",
    "ProviderError": "providers.failures",
    "ask": "live",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'foreman' has no attribute {name!r}")
    return getattr(import_module(f"foreman.{_HOMES[name]}"), name)
