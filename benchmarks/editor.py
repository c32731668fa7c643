"""Whether dragging in the Design tab keeps up with the screen, and how soon the true picture follows.

    python benchmarks/editor.py

The decks are those of printing.py, in the plain form of the fantasy look. Frames and waits are timed in
Chromium, in ms. A busy machine disturbs the processor times less.
"""

import statistics
import time
from pathlib import Path

from playwright.sync_api import Page
from preview import compare

from designkit.project import load
from designkit.web.editor.desk import Desk, Sketch

ROUNDS = 5
WIDTH = 800  # pixels: the card on a laptop's dense screen
# Drags what is chosen, with a move for each frame, and lets go. Unless `held`, it only counts frames.
DRAG = """async (held) => {
    const [overlay, tab] = ["design-overlay", "design"].map((id) => document.getElementById(id));
    const start = overlay.querySelector("rect.chosen").getBoundingClientRect();
    const gaps = [];
    const send = (type, frame) => held && overlay.dispatchEvent(new PointerEvent(type, {
        pointerId: 1,
        clientX: start.x + start.width / 2 + frame / 4,
        clientY: start.y + start.height / 2 + frame / 3,
    }));
    send("pointerdown", 0);
    for (let frame = 1, last = performance.now(); frame <= 40; frame++) {
        send("pointermove", frame);
        await new Promise(requestAnimationFrame);
        gaps.push(performance.now() - last);
        last = performance.now();
    }
    const released = performance.now();
    send("pointerup", 40);
    while (tab.ariaBusy === "true") await new Promise(requestAnimationFrame);
    return { gaps, wait: performance.now() - released };
}"""


def save_design(folder: Path) -> dict[str, float]:
    desk = Desk(load(folder), "", False, None)
    text, seconds = desk.start("fantasy"), []
    desk.file.save(text, "", True)
    parts = desk.draw(Sketch(text, False), 0, WIDTH, [])["parts"]
    badge = max(index for index, part in enumerate(parts) if part["tag"] == "group")
    for step in range(ROUNDS):
        edit = {"do": "place", "element": badge, "box": [10 + step, *parts[badge]["boxes"][0][1:]]}
        started = time.process_time()
        text = desk.draw(Sketch(text, False), 0, WIDTH, [edit])["text"]
        seconds.append(time.process_time() - started)
    return {"the server's processor time for an edit": 1000 * statistics.median(seconds)}


def measure(page: Page, folder: Path, designs: int) -> dict[str, float]:
    page.set_default_timeout(120_000)
    page.click("nav [data-view=design]")
    page.get_by_role("option", name="cost", exact=True).first.click()
    still = page.evaluate(DRAG, False)
    browser = page.context.new_cdp_session(page)
    browser.send("Performance.enable", {"timeDomain": "threadTicks"})
    drags = [page.wait_for_timeout(600) or page.evaluate(DRAG, True) for _ in range(ROUNDS)]
    metrics = {each["name"]: each["value"] for each in browser.send("Performance.getMetrics")["metrics"]}
    assert page.text_content("#design-status").startswith("Not saved"), "nothing was moved"
    gaps, waits = [gap for drag in drags for gap in drag["gaps"]], [drag["wait"] for drag in drags]
    return {
        "a frame at rest, median": statistics.median(still["gaps"]),
        "a frame while dragging, median": statistics.median(gaps),
        "a frame while dragging, 95th percentile": statistics.quantiles(gaps, n=20)[-1],
        "the page's processor time for a frame": 1000 * metrics["TaskDuration"] / len(gaps),
        "from letting go to the true picture, median": statistics.median(waits),
        "from letting go to the true picture, worst": max(waits),
    }


if __name__ == "__main__":
    compare(measure, save_design)
