import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def serve(tmp_path):
    """Start `designkit preview` as a user does. The process gains the page's `address`."""
    servers = []

    def start(game, *flags):
        command = [
            sys.executable,
            "-m",
            "designkit",
            "preview",
            str(game),
            "--no-open",
            "--port",
            "0",
            *flags,
        ]
        server = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", cwd=tmp_path)
        servers.append(server)
        said = server.stderr.readline()
        found = re.search(r"http://127\.0\.0\.1:\d+", said)
        assert found, said + server.stderr.read()
        server.address = found[0]
        return server

    yield start
    for server in servers:
        server.send_signal(signal.SIGTERM)
        assert "Traceback" not in server.communicate(timeout=30)[1]


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        give_up = pytest.fail if os.environ.get("DESIGNKIT_REQUIRE_BROWSER") == "1" else pytest.skip
        give_up("the live page's browser tests need Chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, serve):
    """Open a game's page. A script error, or a request to anywhere else, fails the test."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []
    context.set_default_timeout(60_000)

    def open_page(game):
        address, page = serve(game).address, context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not faults
