"""Each kind of page, as the worked example gives it, in a browser."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from tests.helpers.server import Server
from tests.helpers.shop import ROOT, Shop
from tests.test_docs import simplest_answer

COMMAND_PAGES = ("diff", "drift", "probe", "calibrate", "compare")
KINDS = (
    "index",
    "_contracts/warranty",
    "foreman/safety-flag[planted]/local",
    "foreman/frayed-cable/warm",
    "foreman/from-the-instructor/local",
    "desk/messages/local",
    "invoice/suppliers/local",
    *COMMAND_PAGES,
)
# The lowest contrast of any text with what lies behind it, as WCAG reckons it.
LOWEST_CONTRAST = """() => {
  const pen = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
  const luminance = (colours) => {
    for (const each of colours) { pen.fillStyle = each; pen.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((each) => ((each / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) => node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : [];
  const hasText = (node) => [...node.childNodes].some((each) => each.nodeType == 3 && each.data.trim());
  return [...document.querySelectorAll("body *:not(svg *)")].filter((node) => hasText(node) && node.checkVisibility())
    .map((node) => {
      const paper = luminance(behind(node)), ink = luminance([getComputedStyle(node).color]);
      return [Math.max(paper / ink, ink / paper), node.outerHTML.slice(0, 200)];
    }).sort((a, b) => a[0] - b[0])[0];
}"""


def write_every_page(shop):
    shop.copy_example()
    shop.commit()
    shop.server.sends(simplest_answer)
    assert shop("run").code == 0
    shop("drift", "foreman/back-order")
    shop("probe", "foreman/back-order", "--max-calls", "2")
    shop("compare", "desk/messages", "--model", "local", "--model", "small")
    bound = "--rule sure --path answer.confidence --max-error 0.02"
    shop("calibrate", "invoice/suppliers", "--model", "local", *bound.split())
    shop.edit("contracts/warranty.yaml", "plus_days: -30", "plus_days: -60")
    shop("diff", "--base", "HEAD")


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    with Server() as server:
        shop = Shop(tmp_path_factory.mktemp("repository") / "shop", server)
        write_every_page(shop)
    return shop.root / "reports"


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [390, 1280])
def test_each_page_fits_can_be_read_and_raises_no_error(browser, reports, width, scheme):
    page, noise, faults = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme), [], []
    for event in ("console", "pageerror", "requestfailed"):
        page.on(event, lambda happened: noise.append(happened))
    paths = list(reports.rglob("*.html"))
    assert {reports / f"{name}.html" for name in KINDS} <= set(paths)
    for path in paths:
        page.goto(path.as_uri())
        contrast, faintest = page.evaluate(LOWEST_CONTRAST)
        if page.evaluate("document.documentElement.scrollWidth") > width or contrast < 4.5:
            faults.append((path, contrast, faintest))
    assert (faults, noise) == ([], [])


def test_each_page_is_reached_by_links_and_no_link_is_broken(browser, reports):
    page, seen, waiting = browser.new_page(), set(), {str(reports / "index.html")}
    while waiting:
        seen.add(path := waiting.pop())
        page.goto((reports / path).as_uri())
        urls = page.evaluate("[...document.links].map((each) => each.href)")
        waiting |= {unquote(urlsplit(url).path) for url in urls if ".html" in url} - seen
    assert seen == set(map(str, reports.rglob("*.html")))


@pytest.mark.parametrize("name", KINDS[1:])
def test_the_keyboard_opens_what_is_folded_and_leads_home(browser, reports, name):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((reports / f"{name}.html").as_uri())
    page.keyboard.press("Tab")
    assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
    if page.locator("details:not([open]) > summary:visible").count():
        folded = page.locator("details:not([open])").count()
        page.locator("details:not([open]) > summary:visible").first.press("Enter")
        assert page.locator("details:not([open])").count() == folded - 1
    with page.expect_navigation():
        page.locator("nav a").first.press("Enter")
    assert page.url == (reports / "index.html").as_uri()


def test_on_a_phone_the_search_comes_first(browser, reports):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((reports / "index.html").as_uri())
    focused = [page.keyboard.press("Tab") or page.evaluate("document.activeElement.id") for _ in range(8)]
    assert ("search" in focused, page.locator("#search").bounding_box()["y"] < 800) == (True, True)


def test_a_templates_lines_fit_a_screen():
    templates = (ROOT / "foreman/report/templates").iterdir()
    assert [path.name for path in templates if re.search(r".{121}", path.read_text(encoding="utf-8"))] == []
