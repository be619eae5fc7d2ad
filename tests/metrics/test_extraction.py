"""`like` in a dataset: the figures of fields, lists and slices, and what may be required of them."""

import csv
import io
import random
from collections import Counter

import pytest

from tests.helpers import receipts
from tests.helpers.receipts import CONTRACT, CONTRACT_FILE, FILE, furnish_receipts

OUTCOMES = ("right", "wrong", "missed", "invented")
PLAIN = {"total": 1, "items": []}


@pytest.fixture
def books(empty):
    return furnish_receipts(empty)


def pairs(shop, *sides, **more):
    shop.rows(
        {"ocr": {"text": f"r{index}"}, "truth": label, "answer": answer, **{k: v[index] for k, v in more.items()}}
        for index, (label, answer) in enumerate(sides)
    )


def run(shop):
    output = shop("run", "--json")
    assert output.code in (0, 1), output.text
    return output.result


def counts(result, field):
    return tuple(result["metrics"]["fields"][field][key] for key in OUTCOMES)


def test_the_counts_are_the_damage_that_was_put_in(books):
    damage = Counter()
    rows = list(receipts.rows(random.Random(1), 600, damage))
    books.rows(rows)
    result = run(books)
    fields = result["metrics"]["fields"]
    assert {(name, key): each[key] for name, each in fields.items() for key in OUTCOMES[1:] if each[key]} == damage
    assert fields["items"]["recall"] == 1 - damage["items", "missed"] / sum(len(r["truth"]["items"]) for r in rows)
    assert [row["expected"]["$"] for row in result["rows"]] == [row["truth"] for row in rows]


def test_each_line_of_the_table_of_outcomes(books):
    def side(name):
        return PLAIN | {"merchant": {"name": name}}

    names = [("A", "a."), ("A", "B"), ("A", None), (None, "B"), (None, None), ("", None), ("", "")]
    pairs(books, *((side(label), side(answer)) for label, answer in names), (side("A"), 7), (side(None), 7))
    numbers = {"right": 2, "wrong": 1, "missed": 3, "invented": 1, "total": 9}
    shares = {"accuracy": 3 / 9, "precision": 2 / 4, "recall": 2 / 6, "f1": 4 / 10}
    assert run(books)["metrics"]["fields"]["merchant.name"] == numbers | shares


def test_what_the_label_leaves_out_is_not_compared_and_under_a_null_all_is_null(books):
    named = PLAIN | {"merchant": {"name": "A", "phone": "1"}, "items": [{"name": "Tea", "price": 2}, {"name": "Gum"}]}
    pairs(books, ({"items": [{"name": "Tea"}]}, named), ({"merchant": None}, named), ({"merchant": None}, PLAIN))
    result = run(books)
    assert list(result["metrics"]["fields"]) == ["items", "items.*.name", "merchant.name", "merchant.phone"]
    assert (counts(result, "items.*.name"), counts(result, "merchant.phone")) == ((1, 0, 0, 1), (0, 0, 0, 1))
    assert [row["status"] for row in result["rows"]] == ["fail", "fail", "pass"]


def test_several_labels_are_measured_as_scikit_learn_does(books):
    from sklearn.metrics import precision_recall_fscore_support as measure

    rng, tags = random.Random(2), ["food", "fuel", "tools"]
    sides = [[rng.sample(tags, rng.randint(0, 3)) for _ in "la"] for _ in range(200)]
    pairs(books, *(({"tags": label}, PLAIN | {"tags": answer}) for label, answer in sides))
    got = run(books)["metrics"]["fields"]["tags"]
    truth, answers = ([[tag in row[side] for tag in tags] for row in sides] for side in (0, 1))
    assert [[*got["labels"][tag].values()] for tag in tags] == [
        pytest.approx(x) for x in zip(*measure(truth, answers), strict=True)
    ]
    assert [got["precision"], got["recall"], got["f1"]] == pytest.approx(measure(truth, answers, average="micro")[:3])
    for kind in ("macro", "weighted"):
        assert got[f"{kind}_f1"] == pytest.approx(measure(truth, answers, average=kind)[2])


@pytest.fixture
def sliced(books):
    right, wrong = ({"total": 1, "currency": "EUR"}, PLAIN | {"currency": "EUR"}), ({"total": 2}, PLAIN)
    pairs(books, right, right, right, wrong, language=["en", "EN ", "de", "de"], split=["test", "dev", "test", "test"])
    return books


@pytest.mark.parametrize(
    ("require", "unmet"),
    [
        ({"fields": {"total": {"accuracy": 0.75, "recall": 0.8}}}, ["total.recall"]),
        ({"fields": {"currency": {"recall": {"EUR": 1}, "f1": 1}}}, []),
        ({"by": {"language": {"pass_rate": 0.8}}}, ["language.de.pass_rate"]),
        ({"by": {"language": {"pass_rate": 0.8, "de": {"pass_rate": 0.5}}}}, []),
        ({"by": {"language": {"fields": {"total": {"precision": 0.6}}}}}, ["language.de.total.precision"]),
    ],
)
def test_require_and_known_failure(sliced, require, unmet):
    sliced.scenario(by=["language"], require=require)
    result = run(sliced)
    assert ([each["name"] for each in result["requirements"] if not each["ok"]], result["status"] == "pass") == (
        unmet,
        not unmet,
    )
    if unmet:
        sliced.scenario(by=["language"], require=require, known_failure={"given": {"because": "b", "fails": unmet}})
        assert run(sliced)["status"] == "known"


def test_slices_and_where(sliced):
    sliced.scenario(by=["language"], where={"split": "Test"})
    by = run(sliced)["metrics"]["by"]["language"]
    assert [(name, each["total"], each["pass_rate"]) for name, each in by.items()] == [("de", 2, 0.5), ("en", 1, 1)]
    assert (by["de"]["interval"], by["de"]["fields"]["total"]["wrong"]) == ([0.095, 0.905], 1)
    rows = list(csv.DictReader(io.StringIO(sliced.read("reports/receipt/all/given.csv"))))
    assert [(row["by language"], row["outcome total"], row["got currency"]) for row in rows[1:]] == [
        ("de", "right", "EUR"),
        ("de", "wrong", ""),
    ]


@pytest.mark.parametrize(
    "sides",
    [
        [({"merchant": {"name": None}}, PLAIN)],
        [({"merchant": {"name": "A"}}, PLAIN | {"merchant": {"name": "A"}}), ({"merchant": {"name": "A"}}, 7)],
    ],
)
def test_a_precision_is_not_met_by_saying_nothing(books, sides):
    pairs(books, *sides)
    books.scenario(require={"fields": {"merchant.name": {"precision": 0.9}}})
    assert run(books)["status"] == "fail"


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"where": {"split": "holdout"}}, "`where` selects nothing"),
        ({"where": {"split": ["test", "devv"]}}, "Did you mean 'dev'"),
        ({"where": {"split": "dev", "language": "de"}}, "no row has all of these"),
        ({"require": {"by": {"language": {"pass_rate": 1}}}}, "Add by: [language]"),
        ({"by": ["language"], "require": {"by": {"language": {"fr": {"pass_rate": 1}}}}}, "no row has 'fr'"),
        ({"by": ["language"], "take": 1, "require": {"by": {"language": {"pass_rate": 1}}}}, "`take` leaves no row"),
        ({"require": {"fields": {"totl": {"accuracy": 1}}}}, "Did you mean 'total'"),
        ({"require": {"fields": {"items": {"recall": 1}}}}, "'items' is no field"),
        ({"require": {"fields": {"total": {"mcc": 1}}}}, "has no `mcc`"),
        ({"expect": {"like": {"$": {"column": "truth"}, "total": {"column": "truth.total"}}}}, "counted twice"),
        ({"expect": {"like": {"items.*.name": {"column": "language"}}}}, "Name the list itself"),
        ({"expect": {"like": {"total": {"column": "truth.total", "optinal": True}}}}, "no other keys than"),
        ({"expect": {"like": {"total": {"column": "truth.total", "separator": "|"}}}}, "`separator` gives a list"),
    ],
)
def test_a_scenario_that_is_refused_with_its_line(sliced, keys, words):
    sliced.scenario(**keys)
    assert sliced.refuses(words).err.partition(f"{FILE}:")[2][0].isdigit()


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ({}, "nothing is compared"),
        ({"merchant": {}}, "nothing is compared"),
        ({"items": [{}]}, "at `items.*`, the label {} has no field"),
        (None, "at `$`, null has the wrong type"),
        ({"totl": 1}, "Did you mean 'total'"),
        ({"total": "1.50"}, 'at `total`, "1.50" has the wrong type'),
        ({"total": None}, "Let the contract take null"),
        ({"items": {"name": "Tea"}}, "at `items`"),
        ({"items": [{"price": "2"}]}, "at `items.*.price`"),
        ({"date": "03/04/2026"}, "give the column a date_format"),
        ({"currency": "GBP"}, 'it can never be "GBP"'),
        ({"note": "Paid."}, "x-prose"),
        ({"items": [{"name": "a"}] * 2001}, "past the limit of 2,000"),
    ],
)
def test_a_label_of_the_wrong_shape(books, label, words):
    pairs(books, (PLAIN, PLAIN), (label, PLAIN))
    books.refuses("rows.jsonl:2:", words)


def test_an_answer_past_the_limit_is_an_error(books):
    pairs(books, ({"items": [{"name": "a"}]}, PLAIN | {"items": [{"name": "a"}] * 2001}))
    assert books("run", "--json").verdict == ("error", "limit")


def test_the_terminal_and_the_page_give_the_worst_fields_and_the_paired_items(books):
    label = {"total": 1, "items": [{"name": "Green tea", "price": 2}, {"name": "<b>Gum", "price": 3}]}
    pairs(books, (label, PLAIN | {"items": [{"name": "Soap", "price": 9}, {"name": "Gren tea", "price": 2}]}))
    assert "items: accuracy 33.3% (1 right, 1 missed, 1 invented)" in books("run").out
    page = books.read("reports/receipt/all/given.html")
    assert [each in page for each in ("similar 0.8", "extra item", "&lt;b&gt;Gum", "<b>Gum")] == [
        True,
        True,
        True,
        False,
    ]


def test_diff_gives_each_fields_change_and_sees_a_regression_that_the_rows_hide(books):
    def answer_with(total):
        pairs(books, *[({"total": 1, "currency": "USD"}, PLAIN | {"total": total})] * 8, (PLAIN, PLAIN))

    books.scenario(id_column="ocr.text", require={"pass_rate": 0})
    answer_with(1)
    books.commit()
    answer_with(2)
    output = books("diff", "--base", "HEAD", "--json", "--fail-on", "regression")
    change = output.json["datasets"][0]["fields"]["total"]
    assert (output.code, change) == (1, {"before": 1, "after": 1 / 9, "fixed": 0, "broken": 8, "p_value": 2 / 2**8})
    assert "total: 100% → 11.1%; 0 fixed, 8 broken (p = 0.008)" in books("diff", "--base", "HEAD").out


@pytest.mark.parametrize(
    ("compare", "weaker"),
    [
        ({"total": {"within": 0.02}}, True),
        ({"total": {"within": 0}}, False),
        ({"total": {"within_percent": 0.001}}, True),
        ({"merchant.name": {"similar": 0.9}}, True),
        ({"items.*.name": "loose"}, False),
        ({"merchant.phone": "loose"}, True),
    ],
)
def test_loosening_x_compare_is_weaker(sliced, compare, weaker):
    sliced.commit()
    sliced.write(CONTRACT_FILE, CONTRACT | {"x-compare": CONTRACT["x-compare"] | compare})
    assert [each["weaker"] for each in sliced("diff", "--base", "HEAD", "--json").json["edits"]] == [weaker]


@pytest.mark.parametrize(("old", "new"), [('"total": 2', '"total": 1'), ('"de"', '"en"')])
def test_another_label_or_another_slice_is_weaker(sliced, old, new):
    sliced.scenario(by=["language"])
    sliced.commit()
    sliced.edit(receipts.TABLE, old, new)
    assert sliced("diff", "--base", "HEAD", "--fail-on", "weaker").code == 1


def test_a_label_that_is_added_breaks_no_field(books):
    books.scenario(require={"fields": {"total": {"accuracy": 1}}})
    dated = {"total": 1, "date": "2026-01-01"}
    pairs(books, (PLAIN, PLAIN), (dated, PLAIN), *[({"total": 1, "currency": "EUR"}, PLAIN)] * 9)
    books.commit()
    pairs(books, (PLAIN, PLAIN), (dated, PLAIN), *[(dated | {"currency": "EUR"}, PLAIN)] * 9)
    assert books("diff", "--base", "HEAD", "--json").json["datasets"][0]["fields"]["date"]["broken"] == 0


def test_a_row_that_where_leaves_out_needs_no_label(books):
    books.rows([{"split": "train"}, {"split": "test", "ocr": {"text": "a"}, "truth": PLAIN, "answer": PLAIN}])
    books.scenario(where={"split": "test"})
    assert (run(books)["status"], run(books)["total"]) == ("pass", 1)


def test_more_errors_in_a_list_that_had_one_are_a_regression(books):
    def answer_with(*prices):
        items = [[{"price": price} for price in side] for side in ((1, 2, 3), prices)]
        pairs(books, *[({"items": items[0]}, PLAIN | {"items": items[1]})] * 9, (PLAIN, PLAIN))

    books.scenario(id_column="ocr.text", require={"pass_rate": 0})
    answer_with(1, 2, 9)
    books.commit()
    answer_with(7, 8, 9)
    assert books("diff", "--base", "HEAD", "--fail-on", "regression").code == 1


def test_an_answer_in_another_option_of_a_union_misses_the_labels_leaves(books):
    paid = {"anyOf": [{"type": "object", "properties": {"amount": {"type": "number"}}}, {"type": "string"}]}
    books.write(CONTRACT_FILE, {"description": "d", "properties": {"paid": paid}})
    pairs(books, ({"paid": {"amount": 5}}, {"paid": "unknown"}), ({"paid": "cash"}, {"paid": {"amount": 5}}))
    assert (counts(run(books), "paid.amount"), counts(run(books), "paid")) == ((0, 0, 1, 0), (0, 1, 0, 0))


def test_a_field_that_must_never_be_invented_can_be_required(books):
    pairs(
        books,
        (PLAIN, PLAIN),
        ({"items": [{"name": "a", "price": None}]}, PLAIN | {"items": [{"name": "a", "price": 1}]}),
    )
    books.scenario(require={"fields": {"items.*.price": {"accuracy": 1}}})
    assert run(books)["status"] == "fail"


def test_pydantics_sets_and_decimals(books):
    books.write(
        "models.py",
        "import decimal, pydantic\nclass R(pydantic.BaseModel):\n  tags: set[str]\n  sum: decimal.Decimal\n",
    )
    books.write(CONTRACT_FILE, {"description": "d", "x-pydantic": "models:R", "x-compare": {"sum": {"within": 0.01}}})
    pairs(books, ({"tags": [*"dcba"], "sum": "10.50"}, {"tags": [*"dcba"], "sum": 10.51}))
    assert run(books)["status"] == "pass"
    books.edit(receipts.TABLE, "10.50", "N/A")
    books.refuses("is not a number")
