import os
import shutil

import pytest
from lxml import html
from playwright.sync_api import expect, sync_playwright

QUOTE = """\
Part Number,Description,Qty,Remark
MQM9700-NS2F,Quantum-2 switch,1,
MCX75310AAS-NEAT,ConnectX-7 adapter,16,
MMA4Z00-NS400,Single-port transceiver,16,
MMA4Z00-NS-T,Twin-port transceiver,8,{remark}
MFP7E10-N010,Fiber cable,16,
"""


class Page:
    """A page as its reader sees it."""

    def __init__(self, reply):
        self.reply, self.status = reply, reply.status_code
        assert reply.headers["content-type"].startswith("text/html"), reply.text
        self.tree = html.fromstring(reply.text)
        self.text = self.texts("//main")[0]

    def texts(self, path):
        found = self.tree.xpath(path)
        return [each if isinstance(each, str) else " ".join(" ".join(each.itertext()).split()) for each in found]

    def of(self, css_class, below=""):
        return self.texts(f"//*[contains(concat(' ', @class, ' '), ' {css_class} ')]{below}")

    @property
    def verdict(self):
        return self.of("verdict", "/h2")[0]

    @property
    def alert(self):
        return self.texts("//*[@role='alert']")[0]

    def link(self, text):
        return self.tree.xpath("//main//a[contains(., $text)]/@href", text=text)[0]

    def form(self, button):
        """The address of the form with this button, and the values that it would send."""
        (form,) = self.tree.xpath("//form[.//button[normalize-space() = $text]]", text=button)
        return form.action or self.reply.url.path, {name: value.strip("\n") for name, value in form.form_values()}


@pytest.fixture
def get(client):
    return lambda path, /, **query: Page(client.get(path, params=query or None, headers={"Accept": "text/html"}))


@pytest.fixture
def post(client):
    def post(path, data=None, file=None, **headers):
        return Page(client.post(path, data=data, files=file and {"file": file}, headers=headers))

    return post


@pytest.fixture
def quote():
    """One error, in row 5."""
    return lambda remark="": QUOTE.format(remark='"' + remark.replace('"', '""') + '"')


@pytest.fixture(scope="module")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    return path


@pytest.fixture(scope="module")
def playwright():
    # Playwright keeps an event loop running in this thread, so it must not outlive the tests that use it.
    expect.set_options(timeout=60_000)
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(chromium, playwright):
    return playwright.chromium.launch(executable_path=chromium, args=["--no-proxy-server"])


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture
def tab(browser, site):
    """A tab on the real service. The test fails on any console error, dialog, or request to another address."""
    context, faults = browser.new_context(base_url=site, viewport={"width": 1280, "height": 900}), []
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
    page.on("request", lambda request: request.url.startswith(f"{site}/") or faults.append(request.url))
    yield page
    context.close()
    assert faults == []
