"""Which decisions changed between two sets of results."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from foreman.analysis.changes import BeforeAfter, ResultChange, as_moved_release, result_change
from foreman.analysis.comparison import RowComparison, compare_rows
from foreman.analysis.edits import Edit
from foreman.analysis.gate_changes import GateChange
from foreman.analysis.moved_releases import MovedRelease, moved_releases
from foreman.analysis.pairing import by_name_then_order
from foreman.analysis.renames import Renames
from foreman.analysis.traffic import Traffic
from foreman.files.values import count
from foreman.run.results import Result, total_of

MEASURES = ("tokens", "cost_usd", "latency_s")


class Unjudged(NamedTuple):
    """A result of which it is not known whether it got worse."""

    id: str
    model: str
    because: str


class Renamed(NamedTuple):
    kind: str  # contract, scenario or model
    before: str
    after: str


class VersionChange(NamedTuple):
    """The replies name another model than they did."""

    model: str
    before: str
    after: str
    results: int


class Diff(NamedTuple):
    before: str
    after: str
    unjudged: list[Unjudged]
    changes: list[ResultChange]
    added: list[tuple[str, str]]
    removed: list[tuple[str, str]]
    renamed: list[Renamed]
    versions: list[VersionChange]
    unchanged: int
    measures: dict[str, BeforeAfter]  # over the results that both sides could judge
    datasets: list[RowComparison]
    gates: Sequence[GateChange] = ()
    edits: Sequence[Edit] = ()
    notes: Sequence[str] = ()
    traffic: Traffic | None = None
    is_of_models: bool = False  # and not of two commits

    @property
    def judged_changes(self) -> list[ResultChange]:
        """A result with no answer on one side has not changed for better or worse."""
        return [each for each in self.changes if not any(side.startswith("error") for side in each.status)]

    @property
    def shown_datasets(self) -> list[RowComparison]:
        """That two models score alike is news. That a commit left a dataset alone is not."""
        return [each for each in self.datasets if self.is_of_models or not each.is_unchanged]

    @property
    def one_sided(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """The results that only one side has, each kind after its name."""
        names = (f"not run on {self.before}", f"not run on {self.after}") if self.is_of_models else ("added", "removed")
        return [(name, each) for name, each in zip(names, (self.added, self.removed), strict=True) if each]

    def objections(self, kind: str) -> list[str]:
        """What `--fail-on` of this kind objects to."""
        if kind == "looser":
            looser = [f"the Gate of {each.contract} is {each.change}" for each in self.gates if each.may_be_looser]
            return [*looser, *self._traffic_objections()]
        if kind == "weaker":
            return [f"{each.file} asks less" for each in self.edits if each.weaker]
        return [
            *(f"{each.id} on {each.model} could not be judged" for each in self.unjudged),
            *(f"{each.id} on {each.model} regressed" for each in self.changes if each.regression),
            *self._traffic_objections(),
        ]

    def _traffic_objections(self) -> Iterator[str]:
        if self.traffic is None:
            return
        if not self.traffic.contracts:
            yield "no line of the log could be compared"
        looser = {each.contract for each in self.gates if each.may_be_looser}
        for gone in sorted(looser & self.traffic.other_contracts.keys()):
            yield f"the logged decisions of {gone} have no Gate any more"
        for each in self.traffic.contracts.values():
            if each.to_release:
                yield f"{count(each.to_release, 'logged hold')} of {each.contract} would be released"
            if each.unknown and each.contract in looser:
                yield f"{count(each.unknown, 'logged decision')} of {each.contract} could not be judged"


class Pair(NamedTuple):
    old: Result
    new: Result

    @property
    def is_judged(self) -> bool:
        return "error" not in (self.old.status, self.new.status)


def compare(names: tuple[str, str], before: Sequence[Result], after: Sequence[Result], renames: Renames) -> Diff:
    pairs = list(_pairs(before, after, renames))
    old_keys, new_keys = {_key(pair.old) for pair in pairs}, {_key(pair.new) for pair in pairs}
    removed = [each for each in before if _key(each) not in old_keys]
    added = [each for each in after if _key(each) not in new_keys]
    changes, datasets, unjudged = [], [], []
    for old, new in pairs:
        if rows := compare_rows(old, new):
            datasets.append(rows)
        if change := result_change(old, new, rows):
            changes.append(change)
        if doubt := _why_unjudged(names, old, new, rows):
            unjudged.append(Unjudged(new.id, new.model, doubt))
    changes = _with_moved_releases(changes, moved_releases(before, after, renames.contracts))
    gone = _wholly_removed(removed, pairs)
    unjudged += _doubts_about_added(names[1], added, gone, _contract_names(before, after, renames))
    judged = [pair for pair in pairs if pair.is_judged]
    return Diff(
        *names,
        unjudged=list(dict.fromkeys(unjudged)),
        changes=sorted(changes, key=lambda change: change.urgency),
        added=list(map(_key, added)),
        removed=list(map(_key, removed)),
        renamed=[
            *(Renamed("contract", was, name) for name, was in renames.contracts.items()),
            *(Renamed("scenario", was, name) for name, was in renames.scenarios.items()),
            *dict.fromkeys(Renamed("model", old.model, new.model) for old, new in pairs if old.model != new.model),
        ],
        versions=version_changes(pairs),
        unchanged=len(new_keys - set(map(_key, changes)) - set(map(_key, unjudged))),
        measures={
            name: BeforeAfter(_measure(name, [old for old, _ in judged]), _measure(name, [new for _, new in judged]))
            for name in MEASURES
        },
        datasets=datasets,
    )


def _with_moved_releases(changes: list[ResultChange], moved: Iterable[MovedRelease]) -> list[ResultChange]:
    """A release that the pairing has already shown is not told twice."""
    shown = {_key(change) for change in changes if change.newly_released and change.regression}
    hidden = {_key(each.result): each for each in moved if _key(each.result) not in shown}
    own = {_key(change): change for change in changes}
    return [
        *(change for change in changes if _key(change) not in hidden),
        *(as_moved_release(own.get(key), each.result, each.held_in) for key, each in hidden.items()),
    ]


def _key(result: Result | ResultChange | Unjudged) -> tuple[str, str]:
    return result.id, result.model


def _by_id(results: Sequence[Result]) -> dict[str, dict[str, Result]]:
    found: dict[str, dict[str, Result]] = {}
    for result in results:
        found.setdefault(result.id, {})[result.model] = result
    return found


def _pairs(before: Sequence[Result], after: Sequence[Result], renames: Renames) -> Iterator[Pair]:
    """A model that a scenario no longer runs on is paired with the one that took its place."""
    olds = _by_id(before)
    for scenario_id, new in _by_id(after).items():
        old = olds.get(renames.scenarios.get(scenario_id, scenario_id), {})
        yield from (Pair(old[was], new[model]) for was, model in by_name_then_order(old, new))


def version_changes(pairs: Sequence[Pair]) -> list[VersionChange]:
    changed = Counter(
        (new.model, old.model_version or "unknown", new.model_version or "unknown")
        for old, new in (pair for pair in pairs if pair.is_judged)
        if old.model == new.model and _versions(old) != _versions(new)
    )
    return [VersionChange(*names, results) for names, results in changed.items()]


def _versions(result: Result) -> set[str]:
    return set((result.model_version or "").split(", "))


def _why_unjudged(names: tuple[str, str], old: Result, new: Result, rows: RowComparison | None) -> str | None:
    for name, result in ((names[1], new), (names[0], old)):
        if result.status == "error":
            return _no_answer(name, result)
    if bool(old.dataset) != bool(new.dataset):
        return "It is a dataset on one side, and a single case on the other."
    if rows and not rows.paired:
        return "No row is on both sides."
    if rows and rows.may_hide_a_release:
        return "A row that was held is gone, and a new one is released. If they are one row, set `id_column`."
    return None


def _no_answer(side: str, result: Result) -> str:
    return f"There is no answer to judge in {side}. {result.summary}"


def _wholly_removed(removed: Sequence[Result], pairs: Sequence[Pair]) -> list[Result]:
    kept = {old.id for old, _ in pairs}
    return [each for each in removed if each.id not in kept]


def _contract_names(before: Sequence[Result], after: Sequence[Result], renames: Renames) -> dict[str, str]:
    """One name for each contract that both sides have, by either of its names."""
    on_both_sides = {each.contract for each in before} & {each.contract for each in after}
    return {name: name for name in (*on_both_sides, *renames.contracts.values())} | dict(renames.contracts)


def _doubts_about_added(
    side: str, added: Sequence[Result], removed: Sequence[Result], contract_names: dict[str, str]
) -> Iterator[Unjudged]:
    """A scenario that was renamed and rewritten at once cannot be paired. That must not hide a regression.

    The contracts that only one side has count as one, under the key None, since they too may be a rename.
    """
    held = {contract_names.get(each.contract): each for each in removed if "hold" in _decisions(each)}
    green = {contract_names.get(each.contract): each for each in removed if each.is_green}
    advice = "If so, rename it in one change and edit it in another."
    for result in added:
        contract = contract_names.get(result.contract)
        if result.status == "error":
            yield Unjudged(*_key(result), _no_answer(side, result))
        elif "release" in _decisions(result) and contract in held:
            yield Unjudged(*_key(result), f"It is released, and may be {held[contract].id}, which was held. {advice}")
        elif not result.is_green and contract in green:
            yield Unjudged(*_key(result), f"It is not green, and may be {green[contract].id}, which was. {advice}")


def _decisions(result: Result) -> set[str]:
    return {each.decision for each in result.gated}


def _measure(name: str, results: list[Result]) -> float | None:
    amounts = [getattr(result, name) for result in results if result.cassette]  # a given answer took nothing
    total = total_of(amounts)
    return round(total / len(amounts), 3) if name == "latency_s" and total is not None else total
