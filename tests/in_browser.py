"""Steps on Intently's own pages, in Chromium."""

import time

RESULT = "[data-intently-result]"


def search(page, site, query):
    page.goto(site.url)
    page.get_by_label("Search", exact=True).fill(query)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def press(page, role, name, within=None):
    """A link or a button that loads a page."""
    with page.expect_navigation():
        (within or page).get_by_role(role, name=name).first.click()


def listed(page):
    return page.locator(RESULT).evaluate_all("r => r.map(e => e.dataset.intentlyResult)")


def recorded(site, kind, **fields):
    """The latest such event, once it has arrived."""
    for _ in range(200):
        for event in reversed(list(site.intently.export())):
            if event.type == kind and all(
                getattr(event, f) == value for f, value in fields.items()
            ):
                return event
        time.sleep(0.05)
    raise AssertionError(f"no {kind} with {fields} arrived")
