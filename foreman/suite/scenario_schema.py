"""The keys of a scenario file."""

from foreman.files import limits
from foreman.files.file_schema import FLAG, TEXT, closed, described_as, list_of, mapping_of
from foreman.files.values import Json

_TAG = {
    "type": "string",
    "pattern": r"^[^\s_()\[\],:][^\s(),:]*$",
    "patternErrorMessage": "must be one word, such as back-order, so that `pytest -m` can name it",
}
_INPUT = described_as("Give the record that the model is asked about.", {"type": ["object", "string", "array"]})
_DECISION = {"enum": ["hold", "release"]}
_GATE = closed(
    {
        "decision": described_as("Give hold or release.", _DECISION),
        "rule": described_as("The rule that must decide.", TEXT),
        "unknown": described_as("True when the hold is meant to rest on a fact that is missing.", FLAG),
    },
    "decision",
)
_FAILURE = closed(
    {
        "because": described_as("Say why the model fails here.", TEXT),
        "fails": described_as(
            "List what goes wrong: paths, gate, simulated cases, or an off-contract reason.", list_of(TEXT, 1)
        ),
    },
    "because",
    "fails",
)
_KNOWN = described_as("By model, a failure that is shown but is not fatal.", mapping_of(_FAILURE))
_VARIANT = closed(
    {"input": described_as("Give what to merge over the scenario's input.", _INPUT), "known_failure": _KNOWN}, "input"
)
_COUNT = {"type": "integer", "minimum": 1, "maximum": limits.SAMPLES}


def scenario_schema(checks: Json = None, advance: Json = None) -> Json:
    """The loader leaves out `checks` and `advance`, which it vets against the contract. Editors are given them."""
    case = closed(
        {
            "name": described_as("Name the case.", TEXT),
            "advance": described_as("What happens in the world, in order.", list_of(advance or {})),
            "expect": described_as("Assert on calls, fired, runs, world, state or plan.", checks),
        },
        "name",
        "expect",
    )
    keys = {
        "$schema": TEXT,
        "title": described_as("Default: from the file's name.", TEXT),
        "why": described_as("Say in a sentence why this scenario matters; it is shown with every failure.", TEXT),
        "contract": described_as("Default: the first folder's name.", TEXT),
        "input": _INPUT,
        "extends": described_as("A file, relative to this one, whose input this one's is merged over.", TEXT),
        "attachments": described_as(
            "Images or PDFs, relative to this file.", list_of(TEXT) | {"maxItems": limits.ATTACHMENTS}
        ),
        "expect": described_as("Assertions on the answer, by operator.", checks),
        "gate": described_as(
            "What the Gate must decide.", {"if": {"type": "object"}, "then": _GATE, "else": _DECISION}
        ),
        "simulate": described_as("Cases to fire the answer in, for a contract with x-world.", list_of(case, 1)),
        "tags": described_as("For --tag and pytest -m.", list_of(_TAG)),
        "models": described_as(
            "The models to run on, in place of default_models.", list_of(TEXT, 1) | {"uniqueItems": True}
        ),
        "samples": described_as("How many times to ask.", _COUNT),
        "min_pass": described_as("How many samples must pass. Default: all.", _COUNT),
        "variants": described_as(
            "By name, changes that must not matter.", mapping_of(_VARIANT) | {"maxProperties": limits.VARIANTS}
        ),
        "known_failure": _KNOWN,
    }
    return closed(keys, "why")
