"""The keys of a scenario file."""

from foreman.contract.clauses import COVERS
from foreman.files import limits
from foreman.files.file_schema import FLAG, TEXT, closed, described_as, list_of, mapping_of
from foreman.files.values import Json
from foreman.metrics.requirements import require_schema
from foreman.project.columns import or_column
from foreman.scorers.registry import SCORERS
from foreman.targets.registry import TARGETS

_TAG = {
    "type": "string",
    "pattern": r"^[^\s_()\[\],:][^\s(),:]*$",
    "patternErrorMessage": "must be one word, such as back-order, so that `pytest -m` can name it",
}
_INPUT = described_as("Give the record that the model is asked about.", {"type": ["object", "string", "array"]})
_FAILURE = closed(
    {
        "because": described_as("Say why the model fails here.", TEXT),
        "fails": described_as(
            "List what goes wrong: path or operator:path, gate, simulated cases, or an off-contract reason.",
            list_of(TEXT, 1),
        ),
        "at_least": described_as("The fewest samples or rows that must still pass.", {"type": "integer", "minimum": 0}),
        "flaky": described_as("True when it may also pass, or fail in fewer ways.", FLAG),
    },
    "because",
    "fails",
)
_KNOWN = described_as("By model, a failure that is shown but is not fatal.", mapping_of(_FAILURE))
_VARIANT = closed(
    {"input": described_as("Give what to merge over the scenario's input.", _INPUT), "known_failure": _KNOWN}, "input"
)
_CELL = {"type": ["string", "number", "boolean", "null"]}
_COUNT = {"type": "integer", "minimum": 1, "maximum": limits.SAMPLES}
TURN = closed(
    {
        "role": described_as("Give user or assistant.", {"enum": ["user", "assistant"]}),
        "content": described_as("Give what was said.", {"type": ["string", "object", "array"]}),
    },
    "role",
    "content",
)
HISTORY = list_of(TURN) | {"maxItems": 2 * limits.TURNS}
_STEP_NAME = {
    "type": "string",
    "pattern": r"^[^\s.](?:[^.]*[^\s.])?$",
    "patternErrorMessage": "must be a name with no dot in it",
}


def scenario_schema(*, for_editors: bool = False) -> Json:
    """The loader leaves out what it vets against the contract, such as operators. Editors are given those too."""
    of_targets = {key: schema for kind in TARGETS for key, schema in kind.keys(for_editors=for_editors).items()}
    of_scorers = {kind.key: schema for kind in SCORERS if (schema := kind.schema(for_editors=for_editors))}
    interview = of_targets.pop("interview")  # which follows another step
    files = {"type": ["array", "object"], "items": or_column(TEXT), "additionalProperties": or_column(TEXT)}
    in_a_step = {
        "contract": described_as("Default: the first folder's name.", TEXT),
        "input": _INPUT,
        "attachments": described_as(
            "Images or PDFs, relative to this file: a list, or a mapping from labels.",
            files | {"maxItems": limits.ATTACHMENTS, "maxProperties": limits.ATTACHMENTS},
        ),
        **of_targets,
        **of_scorers,
    }
    step = {
        "name": described_as("Name the step.", _STEP_NAME),
        "model": described_as("The model that answers this step, whatever model the scenario runs on.", TEXT),
        **in_a_step,
        "interview": interview,
    }
    keys = {
        "$schema": TEXT,
        "title": described_as("Default: from the file's name.", TEXT),
        "why": described_as("Say in a sentence why this scenario matters; it is shown with every failure.", TEXT),
        "extends": described_as("A file, relative to this one, whose input this one's is merged over.", TEXT),
        **in_a_step,
        "history": described_as("Turns that go before the first message.", or_column(HISTORY)),
        "steps": described_as(
            "Answers in a row: a chain, or a conversation.",
            list_of(closed(step, "name"), 1) | {"maxItems": limits.TURNS},
        ),
        "dataset": described_as(
            "A .csv, .tsv, .jsonl or .json file, relative to this one, with a case in each row.", TEXT
        ),
        "id_column": described_as("The column that names the rows. Default: a hash of the input.", TEXT),
        "where": described_as(
            "Use only the rows that have this value, or one of these, in each of these columns.",
            mapping_of({"if": {"type": "array"}, "then": list_of(_CELL, 1), "else": _CELL}) | {"minProperties": 1},
        ),
        "by": described_as(
            "Columns by whose values the metrics are given too.", list_of(TEXT, 1) | {"uniqueItems": True}
        ),
        "take": described_as(
            "Use only this many rows: those with the lowest hashes.", {"type": "integer", "minimum": 1}
        ),
        "require": described_as("What a dataset must reach. Default: every row passes.", require_schema()),
        "covers": COVERS,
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
