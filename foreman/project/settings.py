"""The settings, from `foreman.toml` or `[tool.foreman]`."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from foreman.apis import anthropic
from foreman.apis.model import PROTOCOLS, Model, Price, protocol_of
from foreman.cassettes.store import file_name
from foreman.clients.endpoints import ENDPOINTS, AzureAddress
from foreman.files.document import Document, SourceLocation, load
from foreman.files.errors import ForemanError, Problem, invalid, raise_any, suggest
from foreman.files.file_schema import TEXT, FileSchema, closed, described_as, list_of, mapping_of
from foreman.files.folders import fold
from foreman.files.roots import find_root, settings_files
from foreman.files.values import Json, not_json

FOLDERS = ("contracts", "scenarios", "cassettes", "reports")
PROMPT_FORMAT = 3

_PRIVATE: dict[str, Json] = {"writeOnly": True}
_NAME: dict[str, Json] = {
    "type": "string",
    "pattern": "^[A-Za-z0-9.:_-]+$",
    "patternErrorMessage": "must be an id, with no spaces or slashes",
}
_PER_MILLION = described_as("Give the dollars for a million tokens.", {"type": "number", "minimum": 0, "maximum": 1e6})
_MODEL = closed(
    {
        "provider": described_as(f"Give one of: {', '.join(PROTOCOLS)}.", {"enum": list(PROTOCOLS)}),
        "model": described_as("Give the provider's name for the model.", TEXT),
        "api": TEXT,
        "base_url": TEXT | _PRIVATE,
        "proxy": TEXT | _PRIVATE,
        "api_key_env": {
            **_PRIVATE,
            "type": "string",
            "pattern": "^[A-Za-z_][A-Za-z0-9_]*$",
            "patternErrorMessage": "must be the name of an environment variable, not the key itself",
        },
        "temperature": {"type": "number", "minimum": 0, "maximum": 100},
        "max_output_tokens": {"type": "integer", "minimum": 1},
        "timeout_s": {"type": "number", "exclusiveMinimum": 0, "maximum": 86_400},
        "retries": {"type": "integer", "minimum": 0, "maximum": 100},
        "output": {"enum": ["schema", "tool", "json"]},
        "max_tokens_key": {"enum": ["max_tokens", "max_completion_tokens"]},
        "api_version": TEXT,
        "project": _NAME | _PRIVATE,
        "location": _NAME,
        "extra": {"type": "object"} | _PRIVATE,
        "price": closed(dict.fromkeys(Price._fields, _PER_MILLION), *Price._fields),
    },
    "provider",
    "model",
)
_MODEL_SCHEMA = FileSchema(_MODEL)
_FILE_SCHEMA = FileSchema(
    closed(
        {
            "default_models": list_of(TEXT, 1) | {"uniqueItems": True},
            "prompt_format": {"type": "integer", "minimum": 1},
            "models": mapping_of(_MODEL),
            **dict.fromkeys(FOLDERS, TEXT),
        }
    )
)


@dataclass(frozen=True)
class Settings:
    root: Path
    file: str
    contracts: Path
    scenarios: Path
    cassettes: Path
    reports: Path
    default_models: tuple[str, ...]
    models: Mapping[str, Model]
    prompt_format: int = 1
    _named_inline: dict[str, Model] = field(default_factory=dict)

    def model(self, name: str) -> Model:
        """A model from the settings, or one given as `provider:model`."""
        if found := self.models.get(name) or self._named_inline.get(name):
            return found
        if inline := inline_model(name, self.prompt_format):
            return self._named_inline.setdefault(name, inline)
        raise ForemanError(_unknown_model(name, self.models, self.file))

    def relative(self, path: str | Path) -> str:
        """A path as messages and pages show it."""
        return str(path).removeprefix(self._top).replace(os.sep, "/")

    @cached_property
    def _top(self) -> str:
        return os.path.join(self.root, "")


def inline_model(name: str, prompt_format: int = 1) -> Model | None:
    provider, _, model = name.partition(":")
    if provider not in PROTOCOLS or not model.strip():
        return None
    for key in ENDPOINTS[provider].needs:
        raise ForemanError(f"{provider} needs `{key}`, so '{name}' cannot be named inline. Add a [models.…] for it.")
    return _model(name, {"provider": provider, "model": model}, prompt_format)


def model_from_keys(keys: dict[str, Json]) -> Model:
    """From what would stand in a `[models.<name>]`."""
    location = Document("foreman.Model", keys).root
    if fault := not_json(keys):
        raise location.error(f"its settings must be plain data, but hold a value that is not ({fault.code}).")
    raise_any(_MODEL_SCHEMA.problems(keys, location))
    raise_any(_model_problems(keys, location))
    return _model(f"{keys['provider']}:{keys['model']}", keys, PROMPT_FORMAT)


def find_settings(start: str | Path = ".") -> Settings:
    if (root := find_root(str(start))) is None:
        found = f"No foreman.toml, and no [tool.foreman] in a pyproject.toml, in {os.path.abspath(start)} or above it."
        raise ForemanError(f"{found} Run `foreman init` to start a project.")
    path, *others = settings_files(root)
    name = os.path.basename(path)
    if others:
        raise invalid(name, None, "and [tool.foreman] in pyproject.toml both hold settings. Keep one.")
    document = load(path, name)
    data, location = document.data, document.root
    if name == "pyproject.toml":
        data, location = data.get("tool", {}).get("foreman", {}), location / "tool" / "foreman"
    if fault := not_json(data):
        raise location.error(f"holds {fault}. Put quotes around it.")
    raise_any(_FILE_SCHEMA.problems(data, location))
    folders = {key: Path(os.path.realpath(os.path.join(root, data.get(key, key).replace("\0", "")))) for key in FOLDERS}
    raise_any([*_problems(data, location), *_folder_problems(folders, location)])
    prompt_format = int(data.get("prompt_format", 1))
    models = {name: _model(name, keys, prompt_format) for name, keys in data.get("models", {}).items()}
    defaults = tuple(data.get("default_models", models if len(models) == 1 else ()))
    contracts, scenarios, cassettes, reports = folders.values()
    return Settings(Path(root), name, contracts, scenarios, cassettes, reports, defaults, models, prompt_format)


def default_settings(root: Path) -> Settings:
    """Where there is no file of settings, which tests with `foreman_case` do not need."""
    contracts, scenarios, cassettes, reports = (root / key for key in FOLDERS)
    return Settings(root, "foreman.toml", contracts, scenarios, cassettes, reports, (), {})


def bare_settings(root: str) -> Settings:
    """For a project whose settings cannot be read: enough to find the reports that it last wrote."""
    path = settings_files(root)[0]
    named = re.search(rb"""(?m)^\s*reports\s*=\s*["']([^"'\0]+)""", Path(path).read_bytes())
    folders = {key: Path(root, key) for key in FOLDERS}
    if named:
        folders["reports"] = Path(os.path.realpath(os.path.join(root, os.fsdecode(named[1]))))
    contracts, scenarios, cassettes, reports = folders.values()
    return Settings(Path(root), os.path.basename(path), contracts, scenarios, cassettes, reports, (), {})


def _model(name: str, keys: dict[str, Json], prompt_format: int) -> Model:
    typed: dict[str, Json] = {key: int(keys[key]) for key in ("max_output_tokens", "retries") if key in keys}
    typed |= {"price": Price(**keys["price"])} if "price" in keys else {}
    default: dict[str, Json] = {"api": next(iter(_apis(keys["provider"])), None)}
    if keys["provider"] == "azure":
        default["api_version"] = AzureAddress.read(keys.get("base_url", "")).api_version
    return Model(name=name, prompt_format=prompt_format, **(default | keys | typed))


def _apis(provider: str) -> tuple[str, ...]:
    """The values that `api` may have: none where there is no choice."""
    return PROTOCOLS[provider] if len(PROTOCOLS[provider]) > 1 else ()


def _unknown_model(name: str, known: Mapping[str, object], file: str) -> str:
    return f"Unknown model '{name}'. {suggest(name, known)} Name a [models.…] of {file}, or give provider:model."


def _problems(data: Json, location: SourceLocation) -> Iterator[Problem]:
    models = data.get("models", {})
    if data.get("prompt_format", PROMPT_FORMAT) > PROMPT_FORMAT:
        known = f"the newest `prompt_format` that this release knows is {PROMPT_FORMAT}"
        yield (location / "prompt_format").problem(f"{known}. Upgrade Foreman, or lower the number.")
    for name in data.get("default_models", ()):
        if name not in models and not inline_model(name):
            yield (location / "default_models").problem(_unknown_model(name, models, location.document.name))
    files: dict[str, str] = {}
    for name, keys in models.items():
        if not name or name.startswith("."):
            yield (location / "models" / name).problem("a model's name must not be empty or start with a dot.")
        if (twin := files.setdefault(fold(file_name(name)), name)) != name:
            yield (location / "models" / name).problem(
                f"'{name}' and '{twin}' would share their cassettes. Rename one."
            )
        yield from _model_problems(keys, location / "models" / name)


def _model_problems(keys: Json, location: SourceLocation) -> Iterator[Problem]:
    provider, endpoint = keys["provider"], ENDPOINTS[keys["provider"]]
    if "api" in keys and keys["api"] not in _apis(provider):
        advice = suggest(keys["api"], _apis(provider)) if _apis(provider) else "Remove `api`."
        yield (location / "api").problem(f"{provider} has no api '{keys['api']}'. {advice}")
    for key in ("base_url", "proxy"):
        if key in keys and not _is_url(keys[key]):  # not quoted back: it may hold a key
            yield (location / key).problem(f"`{key}` must be a URL such as http://127.0.0.1:8080/v1.")
    for key in endpoint.needs:
        if key not in keys:
            yield location.problem(f"`{key}` is missing, and {provider} needs it.")
    special = {"api_version", "project", "location", "max_tokens_key"} - {*endpoint.needs, *endpoint.takes}
    for key in keys:
        if key in special or (key == "max_tokens_key" and keys.get("api") == "responses"):
            yield (location / key).problem(f"{keys.get('api', provider)} does not take `{key}`. Remove it.")
    own_keys = protocol_of(provider, keys.get("api")).own_keys
    if keys.get("output") == "tool":
        own_keys += ("tools", "tool_choice", "tool_config")
    for at, is_table in _extra_keys(keys.get("extra", {}), ()):
        name = re.sub("(?=[A-Z])", "_", ".".join(at)).lower()
        here = (location / "extra").below(at)
        if name in own_keys or (not is_table and any(key.startswith(f"{name}.") for key in own_keys)):
            yield here.problem(f"`{'.'.join(at)}` is set by the contract or another setting. Remove it here.")
    if provider == "anthropic":
        yield from _anthropic_problems(keys, location)
    deployment = AzureAddress.read(keys.get("base_url", "")).deployment if provider == "azure" else None
    if deployment and deployment != keys["model"]:
        found = f"`base_url` names the deployment '{deployment}', but `model` is '{keys['model']}'"
        yield (location / "model").problem(f"{found}. Set `model` to the deployment, or end `base_url` at the host.")


def _anthropic_problems(keys: Json, location: SourceLocation) -> Iterator[Problem]:
    model = keys["model"]
    for key in anthropic.SAMPLING if anthropic.WITHOUT_SAMPLING.match(model) else ():
        if key in keys or key in keys.get("extra", {}):
            here = location / key if key in keys else location / "extra" / key
            yield here.problem(f"{model} does not take `{key}`. Remove it.")
    if keys.get("output") == "tool" and anthropic.WITHOUT_FORCED_TOOL.match(model):
        yield (location / "output").problem(f'{model} refuses a forced tool call. Set output = "schema" or "json".')


def _extra_keys(table: dict[str, Json], above: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], bool]]:
    for key, value in table.items():
        yield (*above, key), isinstance(value, dict)
        if isinstance(value, dict) and not above:
            yield from _extra_keys(value, (key,))


def _is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and text.isprintable()
    except ValueError:
        return False


def _folder_problems(folders: dict[str, Path], location: SourceLocation) -> Iterator[Problem]:
    for key, folder in folders.items():
        for other, outer in folders.items():
            if key != other and folder.is_relative_to(outer):
                yield (location / key).problem(f"the `{key}` folder lies in the `{other}` folder. Give each its own.")
