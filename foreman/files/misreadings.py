"""Valid YAML that does not say what its author is likely to have meant."""

from collections.abc import Callable, Iterator

from foreman.files.document import Document
from foreman.files.errors import LoadWarning
from foreman.files.values import Steps, clip, is_number, lookup


def misreadings(document: Document, may_be_text: Callable[[Steps], bool] = lambda _: False) -> Iterator[LoadWarning]:
    """Text that a comma cut short; and, in places that `may_be_text`, digits that change when read as a number."""
    if not document.suspect:
        return
    from foreman.files.yaml_reader import yaml_members

    lines = document.text.split("\n")
    for at, key, event in yaml_members(document.text):
        if getattr(event, "style", True) or event.tag:
            continue
        location = document.root.below(at)
        if key and not event.value:
            rest = "".join(lines[key.end_mark.line : key.end_mark.line + 1])[key.end_mark.column :]
            if not rest.lstrip().startswith(":"):
                found = f"a comma inside braces ends the text, so '{clip(str(at[-1]), 60)}' is read as a key"
                yield location.warning(f"{found}. Put quotes around the whole text.")
        for value in filter(is_number, lookup(document.data, at)):
            if str(value) != event.value and may_be_text(at):
                yield location.warning(
                    f"{event.value} is read as the number {value}. Put quotes around it if it is text."
                )
