"""Replaying a case so that no other case bears on its result.

A process is reused while its cases go as they were recorded. Any other is run again in a fresh one.
"""

from typing import NamedTuple

from foreman.cassettes.calls import Exchange
from foreman.cassettes.staleness import Cause
from foreman.project.user_function import UserFunction
from foreman.tapes import matching
from foreman.tapes.variation import variation
from foreman.targets.python.advice import went_round
from foreman.targets.python.protocol import Order, Report
from foreman.targets.python.running import carry_out


class Replay(NamedTuple):
    report: Report
    causes: tuple[Cause, ...] = ()  # why it is stale, if it is
    returns_anew: bool = False  # steadily something else than when it was recorded


def replay(order: Order) -> Replay:
    assert order.step is not None
    function, run = order.function, order.step.run
    reused = carry_out(order, "replay")
    if not _is_stale(reused) and run.returned in (None, reused.returned.digest):
        return Replay(reused)
    fresh = carry_out(order, "fresh")
    if _outcome(fresh, function) != _outcome(reused, function):
        again = carry_out(order, "fresh")  # so that it is not fresh by luck, and not called stale for it
        if _outcome(again, function) != _outcome(fresh, function):
            return _unsteady(order, fresh, again)
    return Replay(fresh, _causes(fresh, function), run.returned not in (None, fresh.returned.digest))


def _unsteady(order: Order, one: Report, other: Report) -> Replay:
    assert order.step is not None
    rules, recorded = order.function.http, order.step.recorded
    stale, second = (one, other) if one.unrecorded or not _is_stale(other) else (other, one)
    if stale.unrecorded:
        # Where one run matched by luck, it sent what was recorded.
        alike = second.unrecorded or next(iter(matching.alike(stale.unrecorded, stale.unplayed)), None)
        if alike and (varying := variation(stale.unrecorded, alike, recorded, rules)):
            return Replay(stale, (varying,))
    return Replay(stale, _causes(stale, order.function))


def _not_made(report: Report) -> list[Exchange]:
    return [] if report.returned.fault or report.connection else matching.missed(report.unplayed)


def _is_stale(report: Report) -> bool:
    return bool(report.unrecorded or report.new_lookup or _not_made(report))


def _outcome(report: Report, function: UserFunction) -> object:
    if report.unrecorded:
        return matching.request_key(report.unrecorded, function.http)
    return len(_not_made(report)), report.returned.digest, report.model_replied


def _causes(report: Report, function: UserFunction) -> tuple[Cause, ...]:
    if report.unrecorded:
        return matching.differences(report.unrecorded, report.unplayed, function.http)
    if report.new_lookup:
        return (Cause("request", (f"+ a lookup of the name {report.new_lookup}",)),)
    if not (missed := _not_made(report)):
        return ()
    cause = matching.not_made(missed, function.http)
    return (cause._replace(diff=(*cause.diff, went_round(function))) if function.base_url_env else cause,)
