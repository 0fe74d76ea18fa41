"""For the browser tests."""

import re
from contextlib import suppress

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect


def click_until(page, target, position, outcome):
    """A canvas takes clicks only once it has drawn, and nothing in the page says when that is."""
    expect(target).to_be_visible()
    for _ in range(20):
        with suppress(playwright.Error):  # A rerun may replace it, and a slow click may have left the page already.
            target.click(position=position, force=True, timeout=2000)
        for _ in range(32):  # A second click, before a busy server has answered the first, would undo it.
            page.wait_for_timeout(250)
            if re.search(outcome, page.url):
                page.wait_for_timeout(1000)
                return
    pytest.fail(f"{outcome} never appeared in {page.url}")


def go_to(page, name):
    page.locator(".st-key-menu").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, exact=True, level=1)).to_be_visible()


def choose(page, label, text):
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(text)
    page.get_by_role("option", name=text).first.click()


def download(page, button):
    """The file's path. A table that grows late can push an open menu out of view, where only an event reaches it."""
    with page.expect_download() as started:
        page.get_by_role("button", name=button).dispatch_event("click")
    return started.value.path()
