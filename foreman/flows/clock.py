"""The world's time of day, as HH:MM and as minutes."""

import re

from foreman.files.values import Json

DAY = 24 * 60
PATTERN = "^([01][0-9]|2[0-3]):[0-5][0-9]$"
TIME_SCHEMA = {"type": "string", "pattern": PATTERN, "patternErrorMessage": 'must be a time of day such as "21:30"'}


def is_time(text: Json) -> bool:
    return isinstance(text, str) and re.fullmatch(PATTERN, text) is not None


def to_minutes(time: str) -> int:
    return int(time[:2]) * 60 + int(time[3:5])


def to_time(minutes: int) -> str:
    return f"{minutes % DAY // 60:02}:{minutes % 60:02}"
