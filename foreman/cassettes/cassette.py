"""A cassette, whichever format it is stored in. A call is found by its fingerprint, its sample and its occurrence."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from foreman.cassettes.calls import Call, Take


class Slot(NamedTuple):
    fingerprint: str
    sample: int
    occurrence: int


class Position(NamedTuple):
    """Where a call was made. It only tells a call that is stale from one that is missing."""

    case: str  # a row's id; empty for a scenario
    sample: int
    call_index: int  # the number of calls before it


class StoredCall(NamedTuple):
    position: Position
    occurrence: int
    call: Call

    @property
    def slot(self) -> Slot:
        return Slot(self.call.fingerprint, self.position.sample, self.occurrence)


class Listing(NamedTuple):
    """A call that has not been decoded, and where its format will find it."""

    slot: Slot
    position: Position
    date: str
    line: int = 0
    offset: int = 0
    size: int = 0


def occurrence_after(earlier: Sequence[Call], fingerprint: str, *, is_function: bool) -> int:
    """A function's fingerprint does not name the function, so only its place tells two of them apart."""
    return len(earlier) if is_function else sum(call.fingerprint == fingerprint for call in earlier)


def disagree(calls: Iterable[Call]) -> bool:
    return len({repr(call.said) for call in calls}) > 1


def stored_calls(case: str, sample: int, take: Take) -> list[StoredCall]:
    return [
        StoredCall(
            Position(case, sample, index),
            occurrence_after(take[:index], call.fingerprint, is_function=call.function is not None),
            call,
        )
        for index, call in enumerate(take)
    ]


class Cassette:
    """Of two calls for one slot the newer counts, so the order of a file's lines decides nothing."""

    def __init__(self, listings: Sequence[Listing], read: Callable[[Listing], Call]) -> None:
        self.listings, self.read = listings, read
        self._by_slot: dict[Slot, Listing] = {}
        self._ties: dict[tuple[Slot, str], list[Listing]] = {}
        for listing in listings:
            newest = self._by_slot.setdefault(listing.slot, listing)
            if listing.date > newest.date:
                self._by_slot[listing.slot] = listing
            elif listing.date == newest.date and listing is not newest:
                self._ties.setdefault((listing.slot, listing.date), [newest]).append(listing)

    @classmethod
    def of(cls, stored: Iterable[StoredCall]) -> "Cassette":
        calls = {Listing(each.slot, each.position, each.call.date): each.call for each in stored}
        return cls(list(calls), calls.__getitem__)

    @classmethod
    def of_takes(cls, takes: Sequence[Take]) -> "Cassette":
        return cls.of(each for sample, take in enumerate(takes) for each in stored_calls("", sample, take))

    @cached_property
    def by_position(self) -> dict[Position, Listing]:
        return {listing.position: listing for listing in sorted(self.listings, key=lambda each: each.date)}

    @property
    def date(self) -> str | None:
        """The day of its latest call."""
        return max((listing.date[:10] for listing in self.listings), default=None)

    def find(self, slot: Slot) -> Listing | None:
        return self._by_slot.get(slot)

    def dispute_over(self, listing: Listing) -> list[Listing]:
        """The calls of its slot and its date, if they do not all say the same."""
        if not (tied := self._ties.get((listing.slot, listing.date))):
            return []
        return tied if disagree(map(self.read, tied)) else []

    def take(self, case: str, sample: int) -> Take:
        """The calls that were last made for one sample, fresh or not."""
        calls: list[Call] = []
        while listing := self.by_position.get(Position(case, sample, len(calls))):
            calls.append(self.read(listing))
        return tuple(calls)


EMPTY = Cassette.of(())
