"""Calls that brought no reply: what went wrong, whether to try again, and what the user can do."""

import json
import re
import time
from collections.abc import Mapping

from foreman.files.errors import ForemanError
from foreman.files.values import Json, compact
from foreman.providers.base import Model, dig, list_at, text_at

_SPENT = re.compile(r"insufficient_quota|billing_hard_limit|PerDay|per.day", re.IGNORECASE)
_BAD_KEY = re.compile(r"API_KEY_INVALID|invalid_api_key|UNAUTHENTICATED|PERMISSION_DENIED")


class ProviderError(ForemanError):
    """A live call failed. A `passing` failure may not recur; a `fatal` one would fail every other call too."""

    def __init__(
        self, message: str, *, passing: bool = False, fatal: bool = False, delay_s: float | None = None
    ) -> None:
        super().__init__(message)
        self.passing = passing
        self.fatal = fatal
        self.delay_s = delay_s


def classify(
    model: Model, key_variable: str | None, status: int, headers: Mapping[str, str], text: str
) -> ProviderError:
    """The failure that a response stands for."""
    error = _error(text)
    words = " ".join(filter(None, (text_at(error, "message"), text_at(error, "metadata", "raw")))) or text
    said = f"HTTP {status}: {' '.join(words.split()) or 'an empty body'}"
    if status == 200 and type(dig(error, "code")) is int:  # gateways put a failure inside a 200
        status = error["code"]
    marks = compact(error)
    if status == 401 or _BAD_KEY.search(marks):
        advice = f"Check the key in ${key_variable}." if key_variable else "Name its key's variable in `api_key_env`."
        return ProviderError(f"The key for model '{model.name}' was not accepted. {advice} {said}", fatal=True)
    if status == 402 or (status in (200, 400, 403, 429) and _SPENT.search(marks)):
        advice = "Top it up or wait for it to renew, then record again."
        return ProviderError(f"The quota for model '{model.name}' is spent. {advice} {said}", fatal=True)
    if status in (200, 408, 409, 429) or status >= 500:
        advice = "The body holds no model's reply; check `base_url`. " if status == 200 and not error else ""
        return ProviderError(advice + said, passing=status != 200, delay_s=_delay(headers, error))
    return ProviderError(f"{_advice(model, status, words)}{said}")


def _error(text: str) -> Json:
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    error = dig(body, "error") or dig(body, 0, "error") or dig(body, "choices", 0, "error") or {}
    return error if isinstance(error, dict) else {"message": str(error)}


def _advice(model: Model, status: int, words: str) -> str:
    if "temperature" in words.lower() and model.temperature is not None:
        return f"Remove `temperature` from [models.{model.name}], or change it. "
    if 300 <= status < 400:
        return "Redirects are not followed. Set `base_url` to the final address. "
    if status == 404:
        return f"Check `model` and `base_url` in [models.{model.name}]. "
    if status == 400 and (model.provider == "gemini" or "schema" in words.lower()):
        return "The schema may be too large or complex: try fewer `maxItems`, enum values or levels. "
    return ""


def _delay(headers: Mapping[str, str], error: Json) -> float | None:
    """The wait that the provider asks for, in seconds."""
    asked = [(text_at(detail, "retryDelay").removesuffix("s"), 1.0) for detail in list_at(error, "details")]
    for text, unit in (*asked, (headers.get("retry-after-ms", ""), 0.001), (headers.get("retry-after", ""), 1.0)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
            return float(text) * unit
    from email.utils import mktime_tz, parsedate_tz

    date = parsedate_tz(headers.get("retry-after", ""))
    return max(0, mktime_tz(date) - time.time()) if date else None
