"""Fields that are named as secrets, in the HTTP of services other than models."""

import hashlib
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode

from foreman.cassettes.secrets import REDACTED, is_ordinary, is_private
from foreman.files.values import Json
from foreman.project.secret_variables import looks_secret

_SIGNING = re.compile(r"(?i)sig|.*signature")
_ALSO_SECRET = re.compile(r"(?i)pwd|pass|passphrase|j?session.?id")
_MAY_BE_SECRET = ("key", "code", "sid")  # or else a ticket's key, or a coupon's code
_PARAMETER = re.compile(r"""((?:^|[?&#; ]|\\u0026)([\w.-]{1,99})=)([^&#"'<>\s\\]+)""")
_QUOTED_FIELD = re.compile(r"""(?<![\w.-])([\w.-]{1,99})\\?"? ?[:=] ?\\?"(?=([^"\\]+))""")
_XML_ELEMENT = re.compile(r"(<(?:[\w.-]+:)?([\w.-]+)(?:\s[^<>]*)?>)(<!\[CDATA\[.*?\]\]>|[^<]+)(?=</)", re.DOTALL)
_XML_ATTRIBUTE = re.compile(r"""(\s(?:[\w.-]+:)?([\w.-]+)=["'])([^"'<>]+)""")


def is_secret_field(name: str) -> bool:
    return is_private(name, accounts=False) or bool(_ALSO_SECRET.fullmatch(name))


def is_secret_parameter(name: str, value: str, *, is_early: bool = False) -> bool:
    if is_private(name, accounts=False) or _SIGNING.fullmatch(name):
        return True
    if is_early:
        return name.lower() == "key"
    return is_secret_field(name) or (name.lower() in _MAY_BE_SECRET and (value == REDACTED or looks_secret(value)))


def stored_parameter(name: str, value: str, *, is_early: bool = False) -> str:
    """One that may or may not be a secret is stored as its digest, so that it is hidden and still counts."""
    if is_secret_parameter(name, value, is_early=is_early):
        return REDACTED
    is_in_doubt = not is_early and name.lower() in _MAY_BE_SECRET and not is_ordinary(value)
    return digest_text(value.encode()) if is_in_doubt else value


def form_less_secrets(text: str, *, is_early: bool = False) -> str:
    fields = parse_qsl(text, keep_blank_values=True)
    clean = [(name, stored_parameter(name, value, is_early=is_early)) for name, value in fields]
    return text if clean == fields else urlencode(clean)


def links_less_secrets(text: str) -> str:
    """For a response, which may be a form or hold a signed URL anywhere."""
    return _PARAMETER.sub(
        lambda found: found[1] + REDACTED if is_secret_parameter(found[2], found[3]) else found[0], text
    )


def secrets_in_links(text: str) -> list[str]:
    return [value for _, name, value in _PARAMETER.findall(text) if is_secret_parameter(name, value)]


def secrets_in_text(text: str) -> list[str]:
    """Such as lines of JSON, a GraphQL query or a connection string."""
    return [*secrets_in_links(text), *(value for name, value in _QUOTED_FIELD.findall(text) if is_secret_field(name))]


def json_less_secrets(value: Json, *, is_secret: bool = False) -> Json:
    """Only text is taken out, so that the function reads a response of the same shape."""
    if isinstance(value, dict):
        return {
            key: json_less_secrets(item, is_secret=is_secret or is_secret_field(key)) for key, item in value.items()
        }
    if isinstance(value, list):
        return [json_less_secrets(item, is_secret=is_secret) for item in value]
    return REDACTED if is_secret and value and isinstance(value, str) else value


def secrets_in_json(value: Json) -> Iterator[str]:
    for key, item in value.items() if isinstance(value, dict) else ():
        yield from [item] if item and isinstance(item, str) and is_secret_field(key) else secrets_in_json(item)
    for item in value if isinstance(value, list) else ():
        yield from secrets_in_json(item)


def xml_less_secrets(text: str) -> str:
    for pattern in (_XML_ELEMENT, _XML_ATTRIBUTE):
        text = pattern.sub(lambda found: found[1] + REDACTED if is_secret_field(found[2]) else found[0], text)
    return text


def secrets_in_xml(text: str) -> list[str]:
    found = (each for pattern in (_XML_ELEMENT, _XML_ATTRIBUTE) for each in pattern.findall(text))
    return [value.strip() for _, name, value in found if is_secret_field(name)]


def digest_text(content: bytes) -> str:
    return f"sha256 {hashlib.sha256(content).hexdigest()}"


def multipart_fields(content: bytes, boundary: str) -> Iterator[tuple[str, str, bytes]]:
    """Each part's headers, name and content."""
    for part in content.split(f"--{boundary}".encode())[1:-1]:
        headers, _, body = part.removeprefix(b"\r\n").partition(b"\r\n\r\n")
        text = headers.decode(errors="replace").replace("\r\n", "\n")
        name = re.search(r'\bname="?([^";\n]*)', text)
        yield text, name[1] if name else "", body.removesuffix(b"\r\n")
