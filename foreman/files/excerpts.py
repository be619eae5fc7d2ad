"""The part of a long text that a reader is after."""

from collections.abc import Sequence

_AROUND = 30  # characters


def where_they_differ(texts: Sequence[str], width: int = 160) -> list[str]:
    """Each as it is, if all are short. Otherwise, less most of the start and the end that they share."""
    if max(map(len, texts), default=0) <= width:
        return list(texts)
    start = _shared_start(texts)
    end = _shared_start([text[start:][::-1] for text in texts])
    return [excerpt(text, start, len(text) - end, width) for text in texts]


def _shared_start(texts: Sequence[str]) -> int:
    differing = (index for index, column in enumerate(zip(*texts, strict=False)) if len(set(column)) > 1)
    return next(differing, min(map(len, texts)))


def excerpt(text: str, start: int, end: int, width: int = 160) -> str:
    """That part, with a little on each side."""
    around = min(_AROUND, width // 4)
    first = max(0, start - around)
    last = min(end + around, first + width)
    return f"{'…' if first else ''}{text[first:last]}{'…' if last < len(text) else ''}"
