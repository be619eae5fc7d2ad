"""Checks that the operators cannot express."""

from foreman import Score


def refunds_one_item(answer: dict, record: dict) -> bool:
    prices = [item["price"] for item in record["items"]]
    assert answer["amount"] in prices, f"{answer['amount']} is the price of none of the items: {prices}"
    return True


def short_enough(answer: dict, words: int) -> Score:
    used = len(answer["reply"].split())
    return Score(used <= words, value=used, reason=f"{used} words, of at most {words}")
