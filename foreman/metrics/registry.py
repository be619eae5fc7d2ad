"""Every metric."""

from foreman.metrics.checks import Checks
from foreman.metrics.classes import Classes
from foreman.metrics.metric import Metric
from foreman.metrics.pass_rate import PassRate
from foreman.metrics.releases import Releases

METRICS: tuple[type[Metric], ...] = (PassRate, Releases, Classes, Checks)
