"""A run as JUnit XML."""

from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from foreman.files.values import printable
from foreman.report.explain import cause_lines, one_line
from foreman.report.rows import Row

_ELEMENTS = {"fail": "failure", "off-contract": "failure", "error": "error", "known": "skipped"}


def junit_xml(rows: Sequence[Row]) -> bytes:
    counts = Counter(_ELEMENTS.get(row.status) for row in rows)
    totals = {
        "tests": len(rows),
        "failures": counts["failure"],
        "errors": counts["error"],
        "skipped": counts["skipped"],
    }
    attributes = {"name": "foreman"} | {key: str(value) for key, value in totals.items()}
    root = ElementTree.Element("testsuites", attributes)
    suite = ElementTree.SubElement(root, "testsuite", attributes)
    for row in rows:
        names = {"classname": row.contract, "name": f"{row.id}[{row.model}]", "file": row.file}
        case = ElementTree.SubElement(suite, "testcase", {key: printable(value) for key, value in names.items()})
        if tag := _ELEMENTS.get(row.status):
            detail = ElementTree.SubElement(case, tag, type=row.reason or row.status, message=one_line(row.summary))
            detail.text = "\n".join([row.explanation, *(line for cause in row.causes for line in cause_lines(cause))])
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
