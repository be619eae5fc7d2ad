
import asyncio, contextlib, pytest
from app import *

def test_down(foreman_case):
    with foreman_case() as case:
        answer = ask('All is down.')
    case.check(answer, expect={'is_true': ['urgent']})
