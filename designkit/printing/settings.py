"""What to print on and how: the flags, over `[print]` in game.toml, over the defaults."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from designkit.errors import DesignError, UsageError, suggest
from designkit.graphics.sizes import card_size
from designkit.options import flag_name
from designkit.printing.region import user_country
from designkit.printing.sheets.grid import Size
from designkit.project import Project, setting_place

PAPERS: dict[str, Size] = {
    "a3": (297, 420),
    "a4": (210, 297),
    "a5": (148, 210),
    "letter": (215.9, 279.4),
    "legal": (215.9, 355.6),
    "tabloid": (279.4, 431.8),
}
LETTER_COUNTRIES = {"BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"}
CHOICES = {
    "layout": ("fronts", "duplex", "fold", "manual", "backs"),
    "flip": ("long", "short"),
    "orientation": ("auto", "portrait", "landscape"),
    "marks": ("crop", "outline", "none"),
    "dice": ("stickers", "net"),
    "cutter": ("none", "silhouette", "silhouette-4", "outlines"),
}
CORNERS = ("top-left", "top-right", "bottom-right", "bottom-left")
LONGEST = {"margin": 200, "bleed": 20, "gap": 200, "overlap": 50}  # mm


@dataclass(frozen=True)
class PrintSettings:
    paper: Size
    layout: str = "fronts"
    flip: str = "long"
    offset: tuple[float, float] = (0, 0)  # of the backs, to the right and down
    orientation: str = "auto"
    size: str | None = None
    margin: float = 5
    bleed: float = 0
    gap: float = 0
    marks: str = "crop"
    overlap: float = 10  # of the parts of a large board
    dice: str = "stickers"
    cutter: str = "none"
    registration: tuple[float, float, float] = (10, 8.9, 1)  # the inset, length and thickness of its marks
    leave_empty: tuple[str, ...] = ()  # corners of the sheet
    numbers: bool = False
    stamp: bool = False
    ink_saver: bool = False
    lang: str | None = None


def read_print_settings(project: Project, **flags: Any) -> PrintSettings:
    """A flag that is None was not given."""
    given = {key: value for key, value in flags.items() if value is not None}
    checked: dict[str, Any] = {"paper": paper_size(None)}
    for key, value in {**project.printing, **given}.items():
        try:
            checked[key] = _checked(key, value)
        except DesignError as error:
            if key in given:
                raise UsageError(error.cause, flag_name(key), error.remedy) from None
            raise DesignError(error.cause, setting_place(project, "print", key), error.remedy) from None
    settings = PrintSettings(**checked)
    if settings.cutter != "none" and settings.layout == "fold":
        raise UsageError(
            "A cutter cannot take a folded sheet.", "--cutter", "Use --layout duplex, or --cutter none."
        )
    return settings


def _checked(key: str, value: Any) -> Any:
    if key in CHOICES:
        return _choice(value, CHOICES[key])
    if key == "leave_empty":
        return tuple(_choice(word, CORNERS) for word in value.split(",") if word.strip())
    if key == "paper":
        return paper_size(value)
    if key == "offset":
        remedy = "Give millimetres to the right and down, each within 10: 0.5,-1"
        return _lengths(value, [(-10, 10)] * 2, "an offset", remedy)
    if key == "registration":  # Silhouette Studio takes no inset under 10 mm
        remedy = "Give their inset (10 to 40), length (5 to 20) and thickness (0.1 to 2) in mm: 10,8.9,1"
        return _lengths(value, [(10, 40), (5, 20), (0.1, 2)], "a size of registration marks", remedy)
    if key == "size":
        card_size(value)
    if key in LONGEST and not 0 <= value <= LONGEST[key]:
        raise DesignError(f"{value:g} is out of range.", remedy=f"Give 0 to {LONGEST[key]} millimetres.")
    return value


def _choice(value: Any, choices: tuple[str, ...]) -> str:
    if (word := str(value).strip().lower()) not in choices:
        raise DesignError(f"'{value}' is unknown.", remedy=f"Choose from: {', '.join(choices)}.")
    return word


def _lengths(value: Any, ranges: list[tuple[float, float]], what: str, remedy: str) -> tuple[float, ...]:
    with suppress(TypeError, ValueError):
        lengths = tuple(map(float, value.split(",") if isinstance(value, str) else value))
        if all(low <= length <= high for length, (low, high) in zip(lengths, ranges, strict=True)):
            return lengths
    raise DesignError(f"'{value}' is not {what}.", remedy=remedy)


def paper_size(name: str | None) -> Size:
    """A paper's width and height in millimetres, upright. None is the paper usual in the user's country."""
    if name is None:
        return PAPERS["letter" if user_country() in LETTER_COUNTRIES else "a4"]
    word = name.strip().lower()
    if word in PAPERS:
        return PAPERS[word]
    try:
        short, long = sorted(card_size(word if word.endswith(("mm", "cm", "in")) else "", largest=1500))
    except DesignError:
        remedy = f"{suggest(word, PAPERS)} A size of up to 1500 mm works too: 200x300mm or 12x18in."
        raise UsageError(f"There is no paper called '{name}'.", remedy=remedy) from None
    return short, long


def paper_name(size: Size) -> str:
    names = {known: name.title() for name, known in PAPERS.items()}
    return names.get(size, f"{size[0]:g} × {size[1]:g} mm")
