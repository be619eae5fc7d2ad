"""Every metric."""

from foreman.metrics.budgets import Cost, Latency
from foreman.metrics.checks import Checks
from foreman.metrics.fields import Fields
from foreman.metrics.metric import Metric
from foreman.metrics.pass_rate import PassRate
from foreman.metrics.release_error import ReleaseError
from foreman.metrics.releases import Releases
from foreman.metrics.slices import Slices

METRICS: tuple[type[Metric], ...] = (PassRate, Releases, ReleaseError, Cost, Latency, Fields, Checks, Slices)
