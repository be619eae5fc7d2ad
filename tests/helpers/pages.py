"""Reading a page as its text."""

import html
import re

PAGE, INDEX = "reports/job/flag/mock.html", "reports/index.html"


def words(shop, name):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", shop.read(name), flags=re.DOTALL)).split())
