"""Labels as people have them: nested, null, empty, and several to a cell."""

import pytest

from tests.helpers.receipts import CONTRACT, CONTRACT_FILE, furnish_receipts

ANSWER = {"total": 1, "items": [], "tags": ["fuel", "food"], "date": "2026-04-03"}


@pytest.fixture
def books(empty):
    return furnish_receipts(empty)


def with_labels(shop, expect, labels, **keys):
    """Texts make a CSV file, and mappings JSON Lines."""
    if isinstance(labels[0], str):
        shop.write("scenarios/receipt/rows.csv", "t,c\n" + "".join(f"r{n},{cell}\n" for n, cell in enumerate(labels)))
        keys["dataset"] = "rows.csv"
    else:
        shop.rows({"t": f"r{n}"} | row for n, row in enumerate(labels))
    shop.scenario(input={"column": "t"}, answer=ANSWER, expect=expect, **keys)


def statuses(shop):
    output = shop("run", "--json")
    assert output.code in (0, 1), output.text
    return " ".join(row["status"] for row in output.result["rows"])


def column(**options):
    return {"column": "c", **options}


@pytest.mark.parametrize(
    ("expect", "labels", "expected"),
    [
        ({"equals": {"currency": column()}}, [{"c": None}, {"c": "EUR"}], "pass fail"),
        ({"equals": {"currency": column(default=None)}}, ["", "EUR"], "pass fail"),
        ({"like": {"total": column(default=1)}}, [{}, {"c": None}, {"c": 2}], "pass pass fail"),
        ({"like": {"date": column(optional=True)}, "gt": {"total": 0}}, [{}, {"c": None}], "pass fail"),
        ({"gt": {"total": column(optional=True)}, "present": "tags"}, ["", "5"], "pass fail"),
        ({"like": {"tags": column(separator="|")}}, ["Food | fuel", "food", ""], "pass fail fail"),
        ({"in": {"total": column(separator="|")}}, ["1|2", "3"], "pass fail"),
        ({"like": {"date": column(date_format="%d/%m/%Y")}}, ["03/04/2026", "04/03/2026"], "pass fail"),
        ({"like": {"$": column()}}, ['"{""total"": 1}"', '"{""total"": 2}"'], "pass fail"),
        ({"like": {"$": column()}}, [{"c": {"date": "3 Apr 2026"}}, {"c": {"date": "2026-MM-DD"}}], "pass fail"),
        ({"like": {"date": column()}}, [{"c": "3 Apr 2026"}, {"c": "YYYY-MM-DD"}], "pass fail"),
        ({"like": {"$": column(date_format="%d/%m/%Y")}}, [{"c": {"date": "03/04/2026"}}], "pass"),
        ({"like": {"$": column(extra="ignore")}}, [{"c": {"total": 1, "source": "a.jpg"}}], "pass"),
        ({"like": {"$": {"total": 1, "date": column(optional=True)}}}, ["", "2026-01-01"], "pass fail"),
        ({"like": {"total": {"column": "a.b"}}}, [{"a": {"b": 1}}, {"a": {"b": 1}, "a.b": 2}], "pass fail"),
        ({"like": {"date": {"column": "a.0.b"}}}, [{"a": [{"b": "2026-04-03"}]}, {"a": None}], "pass fail"),
    ],
)
def test_a_label_is_read(books, expect, labels, expected):
    with_labels(books, expect, labels)
    assert statuses(books) == expected


@pytest.mark.parametrize(
    ("expect", "labels", "words"),
    [
        ({"like": {"date": column()}}, ["2026-04-03", ""], "rows.csv:3: in the column 'c', the label is empty"),
        ({"like": {"total": column(optional=True)}}, ["1", ""], "rows.csv:3: all its labels are empty"),
        ({"like": {"total": column(optional=True)}, "present": "tags"}, ["", ""], "empty in every row"),
        ({"like": {"total": column(default=1)}}, [{"C2": 1}], "no row has the column 'c'"),
        ({"like": {"total": {"column": "a.totl"}}}, [{"a": {"total": 1}}], "Did you mean 'a.total'"),
        ({"like": {"total": column(default="one")}}, ["1"], "in the `default`"),
        ({"like": {"total": column(default=1, optional=True)}}, ["1"], "Remove one"),
        ({"not_in": {"currency": column()}}, [{"c": None}], "the label is empty"),
        ({"equals": {"merchant": {"name": column(optional=True)}}}, ["a"], "Use `like`"),
    ],
)
def test_a_label_is_refused(books, expect, labels, words):
    with_labels(books, expect, labels)
    books.refuses(words)


def test_a_row_with_an_empty_optional_label_is_in_none_of_that_fields_figures(books):
    expect = {"equals": {"currency": column(optional=True)}, "present": "tags"}
    with_labels(books, expect, ["", "EUR"], require={"pass_rate": 0, "fields": {"currency": {"accuracy": 0.5}}})
    result = books("run", "--json").result
    assert (result["status"], result["metrics"]["fields"]["currency"]["confusion"]) == ("fail", {"EUR": {"null": 1}})


def test_a_wrong_release_counts_though_the_first_row_has_no_decision(books):
    gate = {"release": {"any": {"because": "b", "when": {"present": ["record.t"]}}}}
    books.write(CONTRACT_FILE, CONTRACT | {"x-record": {"properties": {"t": {"type": "string"}}}, "x-gate": gate})
    with_labels(books, {"present": "tags"}, ["", "hold"], gate=column(optional=True), require={"pass_rate": 0})
    books.edit("scenarios/receipt/all.yaml", "input:\n  column: t", "input: {t: {column: t}}")
    result = books("run", "--json").result
    assert (result["status"], result["metrics"]["wrong_releases"]) == ("fail", 1)
