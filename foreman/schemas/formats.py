"""`format`, and the one way in which a validator is made."""

from jsonschema_rs import Draft202012, Draft202012Validator, known_formats

from foreman.files.errors import is_typo
from foreman.files.values import Json
from foreman.schemas.patterns import SCHEMA_PATTERNS


def _bare_address(name: str) -> dict[str, Json]:
    """The library also takes a display name around an address, and so takes any sentence that ends in one."""
    is_valid = Draft202012Validator({"format": name}, validate_formats=True).is_valid
    return {name: lambda text: not text.endswith(">") and is_valid(text)}


_STRICTER = _bare_address("email") | _bare_address("idn-email")


def validator_for(schema: Json) -> Draft202012Validator:
    return Draft202012Validator(
        schema, validate_formats=True, formats=_STRICTER, offline=True, pattern_options=SCHEMA_PATTERNS
    )


def meant_format(name: str) -> str | None:
    """The format that an unknown one resembles. An unknown format is valid, but checks nothing."""
    known = sorted(known_formats(Draft202012))
    return None if name in known else next((each for each in known if is_typo(name, each)), None)
