"""How soon a move at the table shows on another person's page, in Chromium.

    python benchmarks/table.py

The time runs from sending one seat's move until the next seat's page has its cards lit.
"""

import contextlib
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from seats import Seat, Server
from workbench import write_game

RULES = """
    from designkit import Game

    class Endless(Game):
        def setup(self):
            self.shuffle(self.deck)
            self.deal(5)

        def turn(self, player):
            player.hand.give(player.choose("Play a card", player.hand), self.discard)
            player.hand.append(self.deck.draw(refill=self.discard))
"""
CARDS = "name,count,text\n" + "".join(f"Card {n},3,Worth {n}.\n" for n in range(30))
TIMED_MOVES = 16
WHEN_LIT = """() => { window.lit = new Promise((done) => new MutationObserver((_, observer) => {
    if (document.querySelector("#hand .lit")) {
        observer.disconnect();
        requestAnimationFrame(() => done(Date.now()));
    }
}).observe(document.body, { subtree: true, childList: true, attributes: true })); }"""


def measure(browser, people, starts):
    server = Server("game", "--people", people, "--players", people)
    seats, pages, moves = [Seat(link) for link in server.links], [], 0
    try:
        for link in server.links:
            pages.append(browser.new_context(viewport={"width": 390, "height": 780}).new_page())
            pages[-1].goto(link)
            pages[-1].click("#join")
        for start in starts:
            while moves < start:
                seats[moves % people].move()
                moves += 1
            times = []
            for _ in range(TIMED_MOVES):
                time.sleep(1)  # the last move's cards have landed
                seat, page = seats[moves % people], pages[(moves + 1) % people]
                question = seat.asked()["question"]
                page.evaluate(WHEN_LIT)
                sent = time.time()
                seat.get("move", {"question": question, "option": 0})
                times.append(page.evaluate("window.lit") - 1000 * sent)
                moves += 1
            print(
                f"| {people} | {start + 1} | {statistics.median(times):.0f} ms | {max(times):.0f} ms |",
                flush=True,
            )
    finally:
        for page in pages:
            page.close()
        server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), sync_playwright() as playwright:
        os.environ["DESIGNKIT_CACHE"] = folder
        write_game({"cards.csv": CARDS, "rules.py": RULES, "game.toml": "players = [2, 8]"})
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print("| people | from move | median | slowest |\n|---|---|---|---|")
        for count in (2, 8):
            measure(chromium, count, (0, 500))
