"""How fast cards print, beside protograf and a bare ReportLab script, and how the cost grows.

    python -m venv rivals && rivals/bin/pip install protograf
    python benchmarks/printing.py --protograf rivals/bin/python

Each figure is a whole command, start-up included, with an empty cache. The commands take turns, and
each keeps its best time. CPU time and memory are measured on Linux and macOS only.
"""

import argparse
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

RIVALS = Path(__file__).resolve().parent / "printing_rivals"
PARTS = ["pdf", "memory", "png", "growth"]
PICTURES = 36
ART = (860, 600)  # pixels: 424 dpi in its box, as art is usually somewhat larger than it needs to be
WORDS = "draw discard gain pay attack block each player card coin turn then may your next one two"


@dataclass
class Run:
    folder: Path
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    seconds: float = float("inf")
    processor: float = float("inf")  # seconds of CPU, which a busy machine disturbs less
    megabytes: float = float("nan")

    def measure(self) -> None:
        with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as log:
            environment = os.environ | self.environment | {"DESIGNKIT_CACHE": cache}
            started = time.perf_counter()
            child = subprocess.Popen(self.command, cwd=self.folder, env=environment, stdout=log, stderr=log)
            if sys.platform != "win32":
                _, status, usage = os.wait4(child.pid, 0)
                child.returncode = os.waitstatus_to_exitcode(status)
                self.processor = min(self.processor, usage.ru_utime + usage.ru_stime)
                self.megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            failed = child.wait()
            self.seconds = min(self.seconds, time.perf_counter() - started)
            log.seek(0)
            # A warning means that something was left off the cards.
            if "warning" in (said := log.read().decode(errors="replace")).lower() or failed:
                sys.exit(f"{' '.join(self.command)} failed:\n{said}")


def paint(folder: Path) -> None:
    """Soft shapes with some grain, which compress about as paintings do. Half are PNG and half JPEG."""
    dice = random.Random(0)
    folder.mkdir()
    for number in range(PICTURES):
        coarse, fine = (
            Image.frombytes("RGB", size, dice.randbytes(3 * size[0] * size[1])).resize(
                ART, Image.Resampling.BICUBIC
            )
            for size in ((6, 4), (215, 150))
        )
        Image.blend(coarse, fine, 0.08).save(folder / art_name(number), quality=90)


def art_name(number: int) -> str:
    return f"{number % PICTURES}.{'png' if number % 2 else 'jpg'}"


def write_deck(root: Path, designs: int, copies: int, own_art: bool = False) -> Path:
    dice, folder = random.Random(0), root / f"{designs}x{copies}{'-own' * own_art}"
    shutil.copytree(root / "art", folder / "art")
    shutil.copytree(RIVALS, folder, dirs_exist_ok=True)  # protograf looks for art beside its script
    (folder / "rival").mkdir()
    (folder / "game.toml").write_text('[cards]\nback = false\n[print]\npaper = "a4"\n')
    with (folder / "cards.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["name", "count", "cost", "art", "text"])
        for n in range(designs):
            text = " ".join(dice.choices(WORDS.split(), k=dice.randint(8, 28))).capitalize() + "."
            art = f"art/{art_name(n)}"
            if own_art:  # bytes after a picture's end make it another file
                picture, art = (folder / art).read_bytes(), f"art/own-{n}-{art_name(n)}"
                (folder / art).write_bytes(picture + n.to_bytes(4))
            table.writerow([f"Card {n}", copies, n % 9, art, text])
    return folder


def ours(folder: Path, *command: str) -> Run:
    return Run(folder, [sys.executable, "-m", "designkit", *command, "."])


def show(title: str, runs: dict[str, Run], rounds: int) -> None:
    """The first run is the one that the others are measured against."""
    for _ in range(rounds):
        for run in runs.values():
            run.measure()
    first = next(iter(runs.values()))
    print(f"\n| {title} | seconds | ratio | CPU seconds | ratio | peak MB |\n{'|---' * 6}|")
    for name, run in runs.items():
        wall = f"{run.seconds:.2f} | {run.seconds / first.seconds:.1f}×"
        processor = f"{run.processor:.2f} | {run.processor / first.processor:.1f}×"
        print(f"| {name} | {wall} | {processor} | {run.megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--protograf", default=sys.executable, metavar="PYTHON", help="a Python that has it")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    asked = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        paint(root / "art")
        deck = write_deck(root, 36, 3)

        def protograf(job: str) -> Run:
            python = str(Path(shutil.which(asked.protograf) or asked.protograf).absolute())
            return Run(deck, [python, "with_protograf.py"], {"JOB": job})

        if "pdf" in asked.only:
            bare = Run(deck, [sys.executable, "with_reportlab.py"])
            runs = {"designkit": ours(deck, "print"), "bare ReportLab": bare, "protograf": protograf("pdf")}
            show("PDF of 108 cards, 36 designs", runs, asked.rounds)
        if "memory" in asked.only:
            runs = {
                f"{PICTURES} pictures": ours(write_deck(root, 1000, 1), "print"),
                "a picture each": ours(write_deck(root, 1000, 1, own_art=True), "print"),
            }
            show("1,000 designs", runs, asked.rounds)
        if "png" in asked.only:
            runs = {
                "designkit, a file a design": ours(deck, "export"),
                "protograf, a file a design": protograf("png-designs"),
                "protograf, a file a card": protograf("png"),
            }
            show("PNG at 300 dpi", runs, asked.rounds)
        if "growth" in asked.only:
            decks = {"108 cards": deck, "1,080 cards": write_deck(root, 36, 30)}
            show(
                "Copies of 36 designs", {name: ours(at, "print") for name, at in decks.items()}, asked.rounds
            )
            few, many = (next(at.glob("output/*/cards.pdf")).stat().st_size for at in decks.values())
            print(f"\nThe file grows from {few:,} to {many:,} bytes, by {many / few - 1:.1%}.")
            show(
                "One copy of each",
                {"10,000 designs": ours(write_deck(root, 10000, 1), "print")},
                asked.rounds,
            )


if __name__ == "__main__":
    main()
