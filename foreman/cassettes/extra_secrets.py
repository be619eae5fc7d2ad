"""The credentials in a model's `extra`, recognised by their names or by their look, at any depth."""

import re
from collections.abc import Collection, Iterator, Mapping
from urllib.parse import unquote

from foreman.cassettes.secrets import CREDENTIAL_NAME, REDACTED
from foreman.files.values import Json

_ALSO_NAMED = re.compile(
    r"(?i)authentication|.*connection.?string|.*[-_]?(?:pwd|passphrase)|dsn|sas|x-.*-(?:key|signature)"
)
_NO_SECRET = ("type", "scheme")  # beside a credential, these say only what kind it is
_OF_A_SCHEMA = ("properties", "$defs", "definitions")  # a tool's argument may be called `token`
_LONG = 12  # a shorter secret may be an ordinary word, so the text around it goes with it
_SECRET_PATTERNS = tuple(
    map(
        re.compile,
        (
            r"(?i)\A(?:bearer|basic|token) +([\w.~+/=-]{8,})\Z",  # an Authorization header
            r"://[^/\s:@]*:([^/\s]+)@",  # a password in a URL
            # a query parameter, or part of a connection string
            r"(?i)(?:password|pwd|secret|token|key|sig|signature|code)=([^;&\s]+)",
            # a vendor's prefix
            r"\b((?:sk|rk|pk|ghp|gho|github_pat|glpat|hf|xox[a-z])[-_][\w-]{12,}|(?:AKIA|AIza)[\w-]{12,})",
            r"\b(eyJ[\w-]+\.[\w-]+\.[\w-]*)",  # a JWT
            r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*)",  # a PEM key
            r"(?<![A-Za-z0-9])(?=[A-Za-z]*[0-9])(?=[0-9]*[A-Za-z])([A-Za-z0-9]{24,})",  # a long random run
        ),
    )
)


def secrets_in(value: Json, *, is_named: bool = False) -> Iterator[str]:
    """`is_named`: the value stands under the name of a credential."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            if key not in _OF_A_SCHEMA:
                yield from secrets_in(item, is_named=_names_one(key, value) or (is_named and key not in _NO_SECRET))
    elif isinstance(value, list):
        for item in value:
            yield from secrets_in(item, is_named=is_named)
    elif isinstance(value, str) and value:
        if is_named:
            yield value
        for found in (found for pattern in _SECRET_PATTERNS for found in pattern.findall(value)):
            yield from (value, found, unquote(found)) if len(found) < _LONG else (found, unquote(found))


def _names_one(key: str, mapping: Mapping[str, Json]) -> bool:
    is_bare_key = key.lower() == "key" and "value" not in mapping  # a filter has a key and a value
    return is_bare_key or (len(key) < 100 and bool(CREDENTIAL_NAME.fullmatch(key) or _ALSO_NAMED.fullmatch(key)))


def redact_exact(data: Json, secrets: Collection[str]) -> Json:
    """Less each text that is one of the secrets, however like an ordinary word it is."""
    if isinstance(data, dict):
        return {key: redact_exact(item, secrets) for key, item in data.items()}
    if isinstance(data, list):
        return [redact_exact(item, secrets) for item in data]
    return REDACTED if isinstance(data, str) and data in secrets else data
