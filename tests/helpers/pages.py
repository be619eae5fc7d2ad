"""Reading a page as its text."""

import html
import re

MARKUP = '</pre></title><script>alert(1)</script><img src=x onerror="alert(2)">'
PAGE, INDEX = "reports/job/flag/mock.html", "reports/index.html"


def words(shop, name):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", shop.read(name), flags=re.DOTALL)).split())


def opened(browser, shop, name, width=1280):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto((shop.root / name).as_uri())
    return page
