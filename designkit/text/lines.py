"""Breaking text into lines, and finding the size at which they fit. Until then, widths are in ems."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from designkit.graphics.colours import Colour
from designkit.graphics.font import Font
from designkit.text.fonts import Typeface, text_width
from designkit.text.markup import Span

LINE_BOX = 1.1  # the height of a single line
SLACK = 1e-4
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"  # scripts that break between any two characters
_CLOSING = "、。，．！？：；）」』ー"
_CHUNK = re.compile(
    rf"\n|[ \t]+|[{_WIDE}][{_CLOSING}]*|[^\n \t{_WIDE}]+?(?:(?<=\w[-–—/])(?=[^\W\d])|(?=[\n \t{_WIDE}])|$)"
)
_BREAK_AFTER = re.compile(rf"(?:\w[-–—/]|[{_WIDE}])$")


class Fragment(NamedTuple):
    text: str
    font: Font
    width: float
    colour: Colour | None
    icon: Path | None = None


class Word(NamedTuple):
    pieces: tuple[Fragment, ...]
    width: float
    space: Fragment | None = None  # before it, unless it starts a line


Paragraph = tuple[Word, ...]
Line = list[Word]


class TextBlock(NamedTuple):
    lines: list[Line]
    size: float
    width: float
    height: float


@lru_cache(maxsize=4096)
def to_words(spans: tuple[Span, ...], typeface: Typeface, weight: int, italic: bool) -> tuple[Paragraph, ...]:
    paragraphs: list[list[Word]] = [[]]
    pieces: list[Fragment] = []
    space: Fragment | None = None

    def end_word() -> None:
        nonlocal space
        if pieces:
            paragraphs[-1].append(Word(tuple(pieces), sum(piece.width for piece in pieces), space))
            pieces.clear()
            space = None

    for span in spans:
        style = max(700, weight) if span.bold else weight, italic or span.italic
        font = typeface.families[0].font(*style)
        if span.icon:
            pieces.append(Fragment("", font, 1.05, span.colour, span.icon))
        for chunk in _CHUNK.findall(span.text):
            if chunk == "\n":
                end_word()
                paragraphs.append([])
            elif chunk[0] in " \t":
                end_word()
                space = _pieces(" ", typeface, *style, span.colour)[0]
            else:
                pieces += _pieces(chunk, typeface, *style, span.colour)
                if _BREAK_AFTER.match(chunk[-2:]) or _BREAK_AFTER.match(chunk[-1]):
                    end_word()
    end_word()
    filled = [index for index, words in enumerate(paragraphs) if words]
    return tuple(map(tuple, paragraphs[filled[0] : filled[-1] + 1])) if filled else ()


@lru_cache(maxsize=16384)
def _pieces(
    text: str, typeface: Typeface, weight: int, italic: bool, colour: Colour | None
) -> list[Fragment]:
    return [
        Fragment(run, font, text_width(run, font), colour)
        for font, run in typeface.runs_at(text, weight, italic)
    ]


def line_pieces(line: Sequence[Word]) -> Iterator[Fragment]:
    """From left to right, with the spaces between words."""
    for index, word in enumerate(line):
        yield from (word.space, *word.pieces) if index and word.space else word.pieces


def line_width(line: Sequence[Word]) -> float:
    return sum(
        word.width + (word.space.width if index and word.space else 0) for index, word in enumerate(line)
    )


def wrap(paragraphs: Sequence[Paragraph], width: float) -> list[Line]:
    lines: list[Line] = []
    width += SLACK
    for paragraph in paragraphs:
        lines.append([])
        used = 0.0
        for whole in paragraph:
            for word in [whole] if whole.width <= width else _letters(whole):
                step = word.width + (word.space.width if word.space else 0)
                if lines[-1] and used + step > width:
                    lines.append([])
                used = used + step if lines[-1] else word.width
                lines[-1].append(word)
    return lines


def _letters(word: Word) -> list[Word]:
    """A word that is longer than a line breaks anywhere."""
    pieces = [
        piece._replace(text=letter, width=text_width(letter, piece.font)) if letter else piece
        for piece in word.pieces
        for letter in piece.text or [""]
    ]
    return [Word((piece,), piece.width, None if index else word.space) for index, piece in enumerate(pieces)]


def fit(
    paragraphs: Sequence[Paragraph],
    sizes: tuple[float, float],
    room: tuple[float, float],
    leading: float,
    wraps: bool = True,
) -> TextBlock:
    """The text at the largest size from `sizes` that fits the room, or else at the smallest."""
    (smallest, largest), (width, height) = sizes, room

    def block(size: float) -> TextBlock:
        lines = wrap(paragraphs, width / size) if wraps else [list(words) for words in paragraphs]
        ems = (len(lines) - 1) * leading + LINE_BOX if lines else 0
        return TextBlock(lines, size, max(map(line_width, lines), default=0) * size, ems * size)

    # Shrinking comes before breaking a word.
    widths = (word.width for words in paragraphs for word in words) if wraps else map(line_width, paragraphs)
    largest = max(smallest, min(largest, width / (max(widths, default=0) or SLACK)))
    best = block(largest)
    if best.height <= height + SLACK or largest == smallest:
        return best
    best = block(smallest)
    while best.height <= height + SLACK and largest > best.size * 1.01:
        middle = block((best.size + largest) / 2)
        if middle.height <= height + SLACK:
            best = middle
        else:
            largest = middle.size
    return best
