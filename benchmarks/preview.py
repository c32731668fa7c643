"""How soon the live page shows a saved change, and how smoothly it scrolls, in Chromium.

    python benchmarks/preview.py

The decks are those of printing.py. Each time runs from the save, or the click, until the page shows it.
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from printing import paint, write_deck

ROUNDS = 5
IN_SIGHT = """() => [...document.querySelectorAll('.tile')]
    .filter((tile) => Math.abs(tile.getBoundingClientRect().top + 100 - innerHeight / 2) < innerHeight / 2)
    .map((tile) => tile.querySelector('img')?.src)"""
SCROLL = """async () => {
    const gaps = [];
    for (let frame = 0, last = performance.now(); frame < 180; frame++) {
        scrollBy(0, 20);
        await new Promise(requestAnimationFrame);
        gaps.push(performance.now() - last);
        last = performance.now();
    }
    return gaps;
}"""


def until(holds: Callable[[], object]) -> float:
    started = time.perf_counter()
    while not holds():
        time.sleep(0.02)
    return time.perf_counter() - started


def redraw(page: Page, file: Path, old: str, new: str, judge: Callable[..., bool]) -> float:
    before = page.evaluate(IN_SIGHT)
    file.write_text(file.read_text().replace(old, new, 1))
    return until(lambda: judge(a != b for a, b in zip(before, page.evaluate(IN_SIGHT), strict=True)))


def measure(page: Page, folder: Path, designs: int) -> dict[str, float]:
    def settle() -> None:
        page.wait_for_timeout(300)
        until(lambda: page.text_content("#status") == "Live" and all(page.evaluate(IN_SIGHT)))

    def step() -> float:
        total, started = page.text_content("#total"), time.perf_counter()
        page.get_by_label(f"One more Card {designs - 1}", exact=True).dispatch_event("click")
        until(lambda: page.text_content("#total") != total)
        return time.perf_counter() - started

    figures = {"first screen of cards, s": until(lambda: (shown := page.evaluate(IN_SIGHT)) and all(shown))}
    settle()
    gaps = page.evaluate(SCROLL)
    page.evaluate("() => scrollTo(0, document.body.scrollHeight)")  # the last cards are the worst case
    last, edge = f"Card {designs - 1},1,", "<rect "
    dot = '<rect x="1" y="1" width="1" height="1" fill="red"/>'
    actions = {
        "a cell saved, s": lambda: redraw(page, folder / "cards.csv", last, last + "1", any),
        "the template saved, s": lambda: redraw(page, folder / "card.xml.j2", edge, dot + edge, all),
        "a count stepped, s": step,
    }
    for name, action in actions.items():
        figures[name] = statistics.median(settle() or action() for _ in range(ROUNDS))
    return figures | {
        "scrolling, median frame, ms": statistics.median(gaps),
        "scrolling, 95th percentile, ms": statistics.quantiles(gaps, n=20)[-1],
    }


def compare(
    measure: Callable[[Page, Path, int], dict[str, float]],
    prepare: Callable[[Path], dict[str, float]] = lambda folder: {},
) -> None:
    """Print the figures for a small deck and a large one. `prepare` runs before the page is served."""
    columns = {}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        paint(Path(scratch, "art"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for designs in (100, 2000):
            folder = write_deck(Path(scratch), designs, 1)
            prepared = prepare(folder)
            command = [sys.executable, "-m", "designkit", "preview", ".", "--no-open", "--port", "0"]
            with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
                try:
                    page = browser.new_page(viewport={"width": 1280, "height": 800})
                    page.goto(re.search(r"http\S+", server.stderr.readline())[0])
                    columns[designs] = measure(page, folder, designs) | prepared
                    page.close()
                finally:
                    server.terminate()
    print("| | 100 designs | 2,000 designs | ratio |\n|---|---|---|---|")
    for name, few in columns[100].items():
        print(f"| {name} | {few:.2f} | {columns[2000][name]:.2f} | {columns[2000][name] / few:.1f}× |")


if __name__ == "__main__":
    compare(measure)
