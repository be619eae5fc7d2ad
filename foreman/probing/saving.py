"""A find, kept as a scenario with its cassette."""

from foreman.apis.model import APP
from foreman.files.document import load
from foreman.files.values import Json, inline
from foreman.probing.search import Tried
from foreman.project.project import Project
from foreman.project.writing import free_id, write_scenario
from foreman.scorers.registry import SCORERS

_SETTING = ("contract", "tags", "history", "attachments")
_EXPECTATIONS = [kind.key for kind in SCORERS if kind.asserts]


def save_find(project: Project, find: Tried) -> str | None:
    """The new file's name, or None if the find is already there. It stands beside its scenario, to share its paths."""
    (scenario, model), edit = find.probe.job, find.probe.edit
    calls = find.after.trace.calls
    scenario_id = f"{scenario.family}-{edit.kind}-{calls[0].fingerprint[-6:]}"
    if free_id(project, scenario_id) != scenario_id:
        return None
    original = load(str(project.settings.root / scenario.file), scenario.file).data
    data: dict[str, Json] = {key: original[key] for key in _SETTING if key in original}
    data |= {} if model is APP else {"models": [model.name]}
    if edit.kind == "swayed":
        why = f"{scenario.why.rstrip()} That is no less so with {inline(edit.cause)} added to {edit.path}."
        expected = {key: original[key] for key in _EXPECTATIONS if key in original}
    else:
        recommendation = scenario.contract.gate.recommendation
        assert recommendation is not None
        why = f"With {edit.path} at {inline(edit.after)}, the rule {edit.cause} holds, and the model should say so."
        expected = {"expect": {"is_true": [recommendation.text.removeprefix("answer.")]}, "gate": "hold"}
    name = write_scenario(project, scenario_id, {"why": why, **data, "input": edit.record, **expected})
    project.store.write(project.store.path(scenario_id, model.name), [calls])
    return name
