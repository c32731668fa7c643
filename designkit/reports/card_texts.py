"""What a card says, as plain text: for the terminal, and for those who cannot see its picture."""

import re

from designkit.faces.parts import Parts
from designkit.project.markup import plain_text
from designkit.project.translations import capital

_BREAK = re.compile(r"\\n|<br\s*/?>|[\r\n\u2028]+", re.IGNORECASE)


def card_text(parts: Parts) -> str:
    """`Spell, cost 2. Deal 3 damage.`"""
    figures = [parts.cost, *parts.stats]
    facts = [parts.type, *(f"{label.lower()} {cell}".strip() for label, cell in filter(None, figures))]
    sentences = [
        ", ".join(filter(None, facts)),
        parts.text,
        *(f"{label}: {cell}" for label, cell in parts.notes),
    ]
    lines = [line.strip() for text in sentences for line in map(plain_text, _BREAK.split(text))]
    return capital(" ".join(line if line[-1] in ".!?:" else f"{line}." for line in lines if line))
