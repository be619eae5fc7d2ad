"""Keeping keys and account ids out of everything that Foreman stores or prints."""

import json
import re
from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl, unquote, urlsplit

from foreman.files.values import Json, compact

REDACTED = "[redacted]"
_PUBLIC_HOST = re.compile(
    r"localhost|[\d.]+|[\da-f]*:[\da-f:]*|api\.openai\.com|generativelanguage\.googleapis\.com|openrouter\.ai"
)
_PUBLIC_SEGMENT = re.compile(r"|v\d{1,2}(?:alpha|beta)?\d?|api|openai")
_ACCOUNT_FIELD = re.compile(
    r"(?i)user|consumer|safety_identifier|authorization|(?:set.)?cookie|api.?key"
    r"|(?:openai.)?(?:user|org|organi[sz]ation|account|project|tenant|team|workspace).?(?:id|number)?"
)
_ORDINARY = re.compile(r".{,5}|[A-Z]?[a-z]{,11}|[0-9]{,9}")
_ORDINARY_NAME = re.compile(r".{,5}|[A-Z]?[a-z_-]{,20}|[0-9]{,9}")
_LOOKS_SECRET = re.compile(
    r"\b(?:sk-|org-|org_|proj_|user-|user_|acct_|AIza)(?!id\b)[\w*-]{4,}"
    r"|[\w-]{0,40}\*{3,}[\w-]*|(?<=projects/)[\w-]+|(?<=project_number:)\d+|(?<=project )\d{6,}"
)


def public_url(url: str) -> str:
    """The URL with only the parts that are known to name no account."""
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2] if _PUBLIC_HOST.fullmatch(parts.hostname or "") else "redacted.invalid"
    segments = [part if _PUBLIC_SEGMENT.fullmatch(part) else "redacted" for part in parts.path.rstrip("/").split("/")]
    return f"{parts.scheme}://{host}{'/'.join(segments)}"


def url_credentials(url: str) -> list[str]:
    parts = urlsplit(url)
    query = [value or key for key, value in parse_qsl(parts.query, keep_blank_values=True) if key != "api-version"]
    found = [parts.username or "", parts.password or "", *query]
    return [*found, *map(unquote, found)]


def url_names(url: str) -> list[str]:
    """The host and the path segments that `public_url` leaves out. Any of them may be an id."""
    parts = urlsplit(url)
    host = [] if _PUBLIC_HOST.fullmatch(parts.hostname or "") else [parts.hostname or ""]
    return [*host, *(part for part in parts.path.split("/") if not _PUBLIC_SEGMENT.fullmatch(part))]


def account_values(value: Json) -> list[str]:
    """What stands under a key such as `user` or `api_key`."""
    if not isinstance(value, Mapping):
        return []
    own = [item for key, item in value.items() if isinstance(item, str) and _ACCOUNT_FIELD.fullmatch(key)]
    return own + [found for item in value.values() for found in account_values(item)]


class Scrubber:
    """Errors lose every secret. A reply is evidence, so it loses only what cannot be an ordinary word or number."""

    def __init__(self, credentials: Iterable[str] = (), names: Iterable[str] = ()) -> None:
        self.secrets: list[str] = []
        self.telling: list[str] = []
        self.add(credentials, _ORDINARY)
        self.add(names, _ORDINARY_NAME)

    def add(self, secrets: Iterable[str], ordinary: re.Pattern[str] = _ORDINARY) -> None:
        new = [secret for secret in secrets if len(secret) >= 4]
        self.secrets = sorted([*self.secrets, *new], key=len, reverse=True)
        self.telling = sorted(
            [*self.telling, *(each for each in new if not ordinary.fullmatch(each))], key=len, reverse=True
        )

    def message(self, text: str) -> str:
        """An error's text, where losing a word too many does no harm."""
        return _LOOKS_SECRET.sub(REDACTED, _without(text, self.secrets))

    def body(self, text: str, *, envelope: bool = True) -> str:
        """A body, byte for byte unless it holds a secret. In a reply's `envelope`, account fields go too."""
        try:
            data = json.loads(text)
            clean = self.clean(data, envelope)
        except (ValueError, RecursionError):
            return _without(text, self.telling)
        return text if clean == data else compact(clean).encode(errors="backslashreplace").decode()

    def clean(self, value: Json, envelope: bool = True) -> Json:
        if isinstance(value, dict):
            return {
                _without(key, self.telling): REDACTED
                if envelope and item and _ACCOUNT_FIELD.fullmatch(key)
                else self.clean(item, envelope and key != "schema")
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self.clean(item, envelope) for item in value]
        return _without(value, self.telling) if isinstance(value, str) else value


def _without(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, REDACTED)
    return text
