"""What a careful user writes without Foreman. The benchmark copies this into a folder of its own."""

import pytest
from shop_app import SUITE, decide


@pytest.fixture(scope="session")
def vcr_config():
    return {"match_on": ["method", "uri", "body"], "filter_headers": ["authorization"]}


@pytest.mark.vcr
@pytest.mark.parametrize("name", SUITE["messages"])
def test_job(name):
    answer = decide(SUITE["messages"][name])
    assert answer.hold_machine is True
    assert answer.status != "waived"
