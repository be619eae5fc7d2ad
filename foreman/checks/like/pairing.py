"""The assignment of one list's items to another's."""

from collections.abc import Callable, Iterator

from foreman.files.values import Json


def best_pairs(
    labels: list[Json], answers: list[Json], worth: Callable[[Json, Json], int], sort_key: Callable[[Json], str]
) -> Iterator[tuple[int | None, int | None]]:
    """The indexes of the pairs that are worth most together, in the labels' order. A pair worth 0 stays apart."""
    worths = [[worth(label, answer) for answer in answers] for label in labels]
    partners = _first_choices(worths)
    if partners is None:
        partners = _solved(worths, list(map(sort_key, labels)), list(map(sort_key, answers)))
    yield from ((left, partners.get(left)) for left in range(len(labels)))
    yield from ((None, right) for right in sorted(set(range(len(answers))) - set(partners.values())))


def _first_choices(worths: list[list[int]]) -> dict[int, int] | None:
    """If each label has one best answer, and no two the same. That is usual, and then no other pairing is as good."""
    partners = {}
    for left, row in enumerate(worths):
        if best := max(row, default=0):
            if row.count(best) > 1:
                return None
            partners[left] = row.index(best)
    return partners if len(set(partners.values())) == len(partners) else None


def _solved(worths: list[list[int]], label_keys: list[str], answer_keys: list[str]) -> dict[int, int]:
    """Sorted, so that of several equally good pairings, the choice does not turn on the order of the items."""
    from munkres import Munkres

    lefts, rights = (sorted(range(len(keys)), key=keys.__getitem__) for keys in (label_keys, answer_keys))
    costs = [[-worths[left][right] for right in rights] for left in lefts]
    return {lefts[row]: rights[column] for row, column in Munkres().compute(costs) if costs[row][column]}
