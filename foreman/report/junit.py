"""A run as JUnit XML, valid under the junit-10.xsd that pytest's own output keeps to."""

from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from foreman.files.values import printable
from foreman.report.explain import cause_lines, explain, one_line
from foreman.run.results import Result

_ELEMENTS = {"fail": "failure", "off-contract": "failure", "error": "error", "known": "skipped"}


def junit_xml(results: Sequence[Result]) -> bytes:
    counts = Counter(_ELEMENTS.get(result.status) for result in results)
    totals = {
        "name": "foreman",
        "tests": str(len(results)),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals | {"skipped": str(counts["skipped"])})
    properties = ElementTree.Element("properties")
    for result in results:
        name = printable(f"{result.id}[{result.model}]")
        # The schema has no place for a file on a test case.
        ElementTree.SubElement(properties, "property", name=f"file:{name}", value=printable(result.file))
        case = ElementTree.SubElement(suite, "testcase", classname=printable(result.contract), name=name)
        if tag := _ELEMENTS.get(result.status):
            detail = ElementTree.SubElement(
                case, tag, type=result.reason or result.status, message=one_line(result.summary)
            )
            detail.text = "\n".join([explain(result), *(line for cause in result.stale for line in cause_lines(cause))])
    suite.append(properties)
    return _document(root)


def unfinished_xml() -> bytes:
    """What stands in the file until the run has its results."""
    totals = {"name": "foreman", "tests": "1", "failures": "0", "errors": "1"}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals | {"skipped": "0"})
    case = ElementTree.SubElement(suite, "testcase", classname="foreman", name="run")
    message = "The run did not finish, so no result is known. Its output says why."
    ElementTree.SubElement(case, "error", type="unfinished", message=message)
    return _document(root)


def _document(root: ElementTree.Element) -> bytes:
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
