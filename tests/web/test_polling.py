"""How many requests a page makes, counted over an hour of a browser's own clock."""

from importlib.resources import files

import pytest

from designkit.web.polling import POLL_SECONDS

# The server is a stand-in that holds a request for as long as ours does, and never has news.
HOUR = """async ({ hidden, isDown, seconds }) => {
  const { follow } = await import("/requests.js");
  Object.defineProperty(document, "hidden", { get: () => window.isHidden });
  Object.assign(window, { isHidden: hidden, requests: 0 });
  window.fetch = (path, { signal }) => new Promise((answer, fail) => {
    window.requests++;
    if (isDown) return fail(new TypeError());
    signal.onabort = fail;
    const response = { ok: true, headers: { get: () => "application/json" }, json: () => ({}) };
    setTimeout(() => answer(response), path.includes("wait=0") ? 0 : 1000 * seconds);
  });
  follow("state", () => {}, () => {});
}"""


@pytest.mark.parametrize(
    ("state", "most"), [("shown", 75), ("hidden", 35), ("hidden behind another tab", 65), ("cut off", 150)]
)
def test_an_idle_hour_costs_few_requests(browser, state, most):
    page = browser.new_page()
    page.route("**/*", lambda route: route.fulfill(body="", content_type="text/html"))
    scripts = files("designkit.web") / "shared"
    page.route("**/*.js", lambda route: route.fulfill(path=scripts / route.request.url.rpartition("/")[2]))
    page.clock.install()
    page.goto("http://localhost/")
    page.evaluate(HOUR, {"hidden": "hidden" in state, "isDown": state == "cut off", "seconds": POLL_SECONDS})
    if "another" in state:  # it gives up its connection, and asks again without waiting
        page.evaluate("new BroadcastChannel('state').postMessage('opened')")
        page.wait_for_function("requests === 2")
    page.clock.run_for(3_600_000)
    made = page.evaluate("requests")
    assert 10 < made <= most
    page.evaluate("isHidden = false; document.dispatchEvent(new Event('visibilitychange'))")
    assert page.evaluate("requests") == made + 1
    page.close()
