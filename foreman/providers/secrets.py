"""Keeping keys and account ids out of everything that Foreman stores or prints."""

import json
import re
from collections.abc import Iterable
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


def url_secrets(url: str) -> list[str]:
    """Whatever `public_url` leaves out and could be a credential or an id."""
    parts = urlsplit(url)
    host = [] if _PUBLIC_HOST.fullmatch(parts.hostname or "") else [parts.hostname or ""]
    segments = [part for part in parts.path.split("/") if not _PUBLIC_SEGMENT.fullmatch(part)]
    query = [value or key for key, value in parse_qsl(parts.query, keep_blank_values=True) if key != "api-version"]
    found = [parts.username or "", parts.password or "", *host, *segments, *query]
    return [*found, *map(unquote, found)]


class Scrubber:
    def __init__(self, secrets: Iterable[str]) -> None:
        self.secrets = sorted({secret for secret in secrets if len(secret) >= 4}, key=len, reverse=True)
        # A placeholder key such as "none" is also a word, and must not be cut out of a model's answer.
        self.telling = [
            secret for secret in self.secrets if not re.fullmatch(r"[a-z]{,11}|[A-Z][a-z]{,10}|.{,5}", secret)
        ]

    def message(self, text: str) -> str:
        """An error's text, where losing a word too many does no harm."""
        return _LOOKS_SECRET.sub(REDACTED, _without(text, self.secrets))

    def body(self, text: str, *, envelope: bool = True) -> str:
        """A body, byte for byte unless it holds a secret. In a reply's `envelope`, account fields go too."""
        try:
            data = json.loads(text)
            clean = self._clean(data, envelope)
        except (ValueError, RecursionError):
            return _without(text, self.telling)
        return text if clean == data else compact(clean).encode(errors="backslashreplace").decode()

    def _clean(self, value: Json, envelope: bool) -> Json:
        if isinstance(value, dict):
            return {
                _without(key, self.telling): REDACTED
                if envelope and item and _ACCOUNT_FIELD.fullmatch(key)
                else self._clean(item, envelope and key != "schema")
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self._clean(item, envelope) for item in value]
        return _without(value, self.telling) if isinstance(value, str) else value


def _without(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, REDACTED)
    return text
