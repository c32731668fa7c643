"""What a hundred versions of a game with 200 MB of unchanged art cost, on disk and in time.

    python benchmarks/versions.py [VERSIONS]

The art is 100 pictures of noise, which cannot be packed, and one cell changes before each version. Times are
CPU seconds of the whole command, beside those of `cards`, which only starts and reads the list.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

import designkit
from designkit.project import load
from designkit.project.versions.history import keep_version

CARDS, SIDE, TIMED = 100, 817, 5


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def cpu_seconds(*arguments):
    before = os.times()
    subprocess.run([sys.executable, "-m", "designkit", *arguments], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def write_list(folder, number):
    rows = (f"Card {n},{number if n == 0 else n % 5},Draw a card.,{n}.png\n" for n in range(CARDS))
    (folder / "cards.csv").write_text("name,cost,text,art\n" + "".join(rows), encoding="utf-8")


def main(versions):
    folder = Path("cards/gallery")
    (folder / "art").mkdir(parents=True)
    for n in range(CARDS):
        noise = Image.frombytes("RGB", (SIDE, SIDE), random.Random(n).randbytes(3 * SIDE * SIDE))
        noise.save(folder / "art" / f"{n}.png", compress_level=0)
    write_list(folder, 0)
    first = cpu_seconds("version", "gallery", "v0")
    start, seconds = size(folder / "versions"), []
    print(
        f"Art: {size(folder / 'art'):.0f} MB. The first version: {start:.1f} MB, {first:.2f} s.", flush=True
    )
    for number in range(1, versions + 1):
        write_list(folder, number)
        if number > versions - TIMED:
            seconds.append(cpu_seconds("version", "gallery", f"v{number}"))
        else:
            keep_version(load(folder), f"v{number}", "", ())  # the same record, without drawing the cards
    print(f"{versions} more add {size(folder / 'versions') - start:.2f} MB.")
    print(f"Keeping one of the last {TIMED}: {statistics.median(seconds):.2f} s.")
    print(f"cards gallery: {cpu_seconds('cards', 'gallery'):.2f} s.")
    for when in ("first", "again"):
        print(f"cards gallery@v1, {when}: {cpu_seconds('cards', 'gallery@v1'):.2f} s.")
    assert designkit.cards("gallery@v1")["cards"][0]["fields"]["cost"] == "1"


if __name__ == "__main__":
    home = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DESIGNKIT_CACHE"] = str(Path(scratch, "cache"))
        os.chdir(scratch)
        try:
            main(int(sys.argv[1]) if sys.argv[1:] else 100)
        finally:
            os.chdir(home)
