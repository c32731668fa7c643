"""Some pages of the examples, against small images of how they looked when somebody last approved them.

After a change that is meant to alter them, renew the images, and look at them before you commit:

    RENEW_PAGES=1 pytest tests/reference_pages
"""

import os
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import designkit

WIDTH = 419  # pixels; at 420 the edges of cards fall exactly between two, and rounding decides
FOOTER = 0.965  # of a sheet's height: the revision below this is no part of the look


def small_image(pdf, index):
    with pypdfium2.PdfDocument(Path(pdf).read_bytes()) as document:
        page = document[index]
        image = page.render(4 * WIDTH / page.get_width()).to_pil().convert("RGB").reduce(4)
    return image.crop((0, 0, WIDTH, int(image.height * FOOTER)))


@pytest.mark.parametrize(
    ("game", "command", "pages"),
    [
        ("michu", "print", [6]),
        ("michu", "rulebook", [0, 1]),
        ("best-spot", "print", [0]),
        ("hearts", "rulebook", [1]),
    ],
)
def test_a_page_looks_as_it_did(game, command, pages, monkeypatch):
    monkeypatch.setattr("designkit.simulation.samples.mean_turns", lambda *_: 60)  # in place of a learner's
    pdf = getattr(designkit, command)(game, paper="a4")["files"][0]
    for index in pages:
        reference, image = (
            Path(__file__).with_name(f"{game}-{command}-{index + 1}.webp"),
            small_image(pdf, index),
        )
        if os.environ.get("RENEW_PAGES"):
            image.save(reference, lossless=True)
        with Image.open(reference) as approved:
            changed = (np.abs(np.asarray(image, int) - np.asarray(approved, int)).max(axis=2) > 48).sum()
        image.save(seen := Path(reference.name).resolve(), lossless=True, method=0)
        assert changed < 20, f"{changed} pixels differ between {reference} and {seen}"
