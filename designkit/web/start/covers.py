"""What the start page shows of a game: its title, its size and three of its cards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from designkit.errors import DesignError
from designkit.graphics.images import png_bytes
from designkit.graphics.raster import to_image
from designkit.graphics.sizes import INCH
from designkit.printing.deck import renderer_for
from designkit.printing.settings import read_print_settings
from designkit.project import load, players_line
from designkit.reports.terminal import several

PIXELS = 260  # on a card's longer side


@dataclass(frozen=True)
class GameCover:
    title: str = ""
    about: str = "Open it to see what needs mending."
    pictures: Sequence[bytes] = ()


@dataclass(frozen=True)
class CoversJob:
    """Runs no rules.py."""

    folders: Sequence[Path]

    def run(self, send: Callable[[GameCover], None]) -> None:
        for folder in self.folders:
            try:
                send(_cover(folder))
            except DesignError:
                send(GameCover())


def _cover(folder: Path) -> GameCover:
    project = load(folder)
    renderer, cards = renderer_for(project, read_print_settings(project)), project.cards or project.designs
    shown = dict.fromkeys(cards[part * len(cards) // 3] for part in range(3 if cards else 0))
    faces = [renderer.front(design) for design in shown]
    pictures = [png_bytes(to_image(face, dpi=INCH * PIXELS / max(face.width, face.height))) for face in faces]
    about = [
        several(sum(design.count for design in project.cards), "card"),
        players_line(project, str.format),
    ]
    return GameCover(project.title, " · ".join(filter(None, about)), pictures)
