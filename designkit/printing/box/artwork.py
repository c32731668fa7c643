"""What is printed on the box. The template `box.xml.j2` draws each side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from designkit.faces.renderer import CardRenderer
from designkit.graphics.colours import WHITE, Colour
from designkit.graphics.display_list import Face, Mark
from designkit.printing.box.net import Panel, TuckBox
from designkit.printing.deck import Copy, composed_face, main_colour
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.pieces import placed
from designkit.project import Project, players_line
from designkit.project.looks import LOOKS

TEMPLATE = "box.xml.j2"
_PATTERNED = ("front", "back")
_SHOWN = 3  # cards on the front


@dataclass(frozen=True)
class Artwork:
    faces: dict[str, Face]  # by side, each as it is read
    ground: Colour  # for the flaps

    @property
    def warnings(self) -> list[str]:
        return [problem.text for face in self.faces.values() for problem in face.problems if problem.serious]

    def marks(self, panels: Sequence[Panel], bleed: float) -> list[Mark]:
        """Each panel runs on into the bleed, but never over another."""
        return [
            placed(self.faces[side], *area.corners[degrees // 90], beyond, degrees)
            for beyond in (bleed, 0)
            for side, area, degrees in panels
        ]


def draw_artwork(
    project: Project, renderer: CardRenderer, settings: PrintSettings, copies: Sequence[Copy], box: TuckBox
) -> Artwork:
    say = renderer.words
    # A card that shows other cards cannot itself be shown.
    first = [copy for copy in copies if copy.design.list_id == copies[0].design.list_id]
    designs = list({copy.design: copy for copy in first if "<face" not in copy.front.source}.values())
    shown = [
        designs[index] for index in sorted({n * len(designs) // _SHOWN for n in range(_SHOWN)}) if designs
    ]
    backed = next((copy for copy in shown if copy.back and "<face" not in copy.back.source), None)
    colour = main_colour(backed.back) if backed and backed.back else WHITE
    # Darker than the cards' backs, so that a picture of one stands out.
    colour = (renderer.theme.accent if colour.luminance > 0.6 else colour).darken(0.25)
    pattern = None if settings.ink_saver else _pattern(project, renderer, box)
    if pattern:  # a look that spares ink keeps its white
        colour = WHITE if main_colour(pattern).luminance > 0.95 else renderer.theme.accent.darken(0.35)
    counts = Counter(copy.kind for copy in copies)
    values = {
        "colour": colour.hex,
        "cards": [_selector(copy) for copy in shown],
        "back": _selector(backed) if backed else "",
        "players": players_line(project, say),
        "contents": [say.counted(count, kind) for kind, count in counts.items()],
        **{key: say(project.rulebook.get(key, "")) for key in ("tagline", "credits")},
    }
    sizes = {
        "front": (box.width, box.height),
        "back": (box.width, box.height),
        "side": (box.height, box.depth),
        "top": (box.width, box.depth),
        "bottom": (box.width, box.depth),
    }
    faces = {}
    for side, size in sizes.items():
        under = pattern if side in _PATTERNED else None
        this = {**values, "side": side, "patterned": bool(under)}
        face = renderer.panel(TEMPLATE, *size, f"the {side} of the box", this)
        faces[side] = _over(under, face) if under else face
    return Artwork(faces, main_colour(faces["side"]))


def _pattern(project: Project, renderer: CardRenderer, box: TuckBox) -> Face | None:
    """That of the backs in the game's look, so much larger than the front that its frame falls outside."""
    if not project.look or project.look == "default":
        return None
    width, height = (side + 0.4 * box.width for side in (box.width, box.height))
    return renderer.panel(LOOKS[project.look].back, width, height, "the box", {"title": ""})


def _over(pattern: Face, face: Face) -> Face:
    """The pattern shows wherever the template leaves the side clear."""
    under = placed(pattern, (face.width - pattern.width) / 2, (face.height - pattern.height) / 2)
    return replace(composed_face(face.width, face.height, [under, *face.marks]), problems=face.problems)


def _selector(copy: Copy) -> str:
    return f"row {copy.design.row} of {copy.design.list_id}"
