"""What `compare` found, for a terminal, as a page and as JSON."""

from collections.abc import Iterator
from typing import NamedTuple

from foreman.files.values import Json, count
from foreman.report import words
from foreman.report.documents import FORMAT
from foreman.report.explain import one_line
from foreman.report.plots import spread, ticks
from foreman.shipping.comparing import ComparedModel, Difference, ModelComparison

_FOR_A_COST = "give the model a `price`, and see that its replies count tokens"


class PlottedModel(NamedTuple):
    model: ComparedModel
    amount: float
    low: float  # the pass rates that the interval of its difference stands for
    high: float
    label_height: float = 0  # from 0 to 1


class Plot(NamedTuple):
    by_cost: bool  # or else by latency
    points: list[PlottedModel]
    x_ticks: list[float]
    y_ticks: list[float]


def signed_points(share: float) -> str:
    return f"{100 * share:+.1f}"


def interval_words(difference: Difference) -> str:
    low, high = difference.interval
    return f"{signed_points(difference.observed)} points ({signed_points(low)} to {signed_points(high)})"


def sentence(comparison: ModelComparison) -> str:
    baseline, cheapest = comparison.baseline, comparison.cheapest
    fit = [each for each in comparison.models if each.will_do]
    within = f"within {100 * comparison.margin:g} points of {baseline.name} or better"
    if cheapest:
        own, now = (words.money(each.cost_per_1000_usd) for each in (cheapest, baseline))
        claim = f"With 95% confidence {cheapest.name} is {within}"
        return f"{claim}, and it is the cheapest such candidate, at {own} for 1,000 rows against {now}."
    if fit:
        subject = f"{fit[0].name} is" if len(fit) == 1 else f"{' and '.join(each.name for each in fit)} are each"
        return f"With 95% confidence {subject} {within}, but at an unknown cost: {_FOR_A_COST}."
    unsure = [each for each in comparison.models if each.difference and each.difference.verdict == "unsure"]
    if not unsure:
        return f"With 95% confidence every candidate is worse than {baseline.name}."
    needed = min(filter(None, (each.difference and each.difference.rows_needed for each in unsure)), default=None)
    advice = f"about {needed:,} like them would" if needed else "only a wider margin would"
    return f"{count(comparison.rows, 'row')} cannot tell whether {_names(unsure)} is {within}: {advice}."


def _names(models: list[ComparedModel]) -> str:
    return " or ".join(each.name for each in models)


def cautions(comparison: ModelComparison) -> Iterator[str]:
    """What a pass rate does not show, of the models that it speaks for."""
    for each in (each for each in comparison.models if each.will_do):
        if each.result.failures:
            yield f"But {each.name} does not meet the dataset's own `require`. {each.result.summary}"
        if comparison.cheapest and each.cost_per_1000_usd is None:
            yield f"{each.name} would do too, and may be cheaper: {_FOR_A_COST}."
        if each.unlabelled_broken:
            rows = count(each.unlabelled_broken, "row")
            yield f"But {each.name} fails {rows} without a label that {comparison.baseline.name} passes."


def verdict_words(model: ComparedModel) -> str:
    if model.difference is None:
        return "baseline"
    rows = model.difference.rows_needed
    return model.difference.verdict + (f": about {rows:,} rows would settle it" if rows else "")


def comparison_lines(comparison: ModelComparison) -> Iterator[str]:
    yield from map(one_line, (sentence(comparison), *cautions(comparison), words.ASSUMPTION))
    table = [("model", "pass rate", "difference", "cost of 1,000", "p95", "verdict")]
    for each in comparison.models:
        difference = interval_words(each.difference) if each.difference else ""
        spent = words.money(each.cost_per_1000_usd), words.seconds(each.latency_p95_s)
        table.append((one_line(each.name, 60), words.percent(each.pass_rate), difference, *spent, verdict_words(each)))
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    yield ""
    yield from ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def comparison_json(comparison: ModelComparison) -> Json:
    return {
        "format": FORMAT,
        "id": comparison.baseline.result.id,
        "margin": comparison.margin,
        "rows": comparison.rows,
        "summary": " ".join([sentence(comparison), *cautions(comparison)]),
        "assumes": words.ASSUMPTION,
        "baseline": comparison.baseline.name,
        "cheapest": comparison.cheapest.name if comparison.cheapest else None,
        "models": list(map(_model_json, comparison.models)),
    }


def _model_json(model: ComparedModel) -> Json:
    difference = model.difference
    return {
        "model": model.name,
        "status": model.result.status,
        "pass_rate": model.pass_rate,
        "difference": difference.observed if difference else None,
        **{key: getattr(difference, key, None) for key in ("interval", "verdict", "fixed", "broken", "rows_needed")},
        "cost_per_1000_usd": model.cost_per_1000_usd,
        "latency_p95_s": model.latency_p95_s,
    }


def _plot(comparison: ModelComparison) -> Plot | None:
    """Against cost where every model's is known, or else against latency."""
    costs = [each.cost_per_1000_usd for each in comparison.models]
    by_cost, rate = None not in costs, comparison.baseline.pass_rate
    amounts = costs if by_cost else [each.latency_p95_s for each in comparison.models]
    plotted = []
    for each, amount in zip(comparison.models, amounts, strict=True):
        if amount is None:
            return None
        low, high = each.difference.interval if each.difference else (0, 0)
        plotted.append(PlottedModel(each, amount, max(0, rate + low), min(1, rate + high)))
    plotted.sort(key=lambda each: -each.model.pass_rate)
    rates = [
        rate - comparison.margin,
        *(value for each in plotted for value in (each.low, each.high, each.model.pass_rate)),
    ]
    y_ticks = ticks(max(0, min(rates)), max(rates))
    heights = spread([(each.model.pass_rate - y_ticks[0]) / (y_ticks[-1] - y_ticks[0]) for each in plotted], 0.07)
    plotted = [each._replace(label_height=height) for each, height in zip(plotted, heights, strict=True)]
    return Plot(by_cost, plotted, ticks(0, max(each.amount for each in plotted)), y_ticks)


def comparison_page(comparison: ModelComparison, page: str) -> bytes:
    from foreman.report.rendering import render

    said = {"sentence": sentence(comparison), "cautions": list(cautions(comparison))}
    helpers = {"interval_words": interval_words, "verdict_words": verdict_words}
    return render("compare.html", page, comparison=comparison, plot=_plot(comparison), **said, **helpers)
