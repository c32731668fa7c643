"""The reports, each as one HTML file that needs nothing else."""

import io
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from designkit.analysis.choosing import BestVariant
from designkit.analysis.comparing import ComparedVariant
from designkit.analysis.metrics import format_metric, metric_title
from designkit.analysis.rulings import WeighedRuling
from designkit.analysis.stats import percent
from designkit.analysis.summary import Playtest
from designkit.auditing.audit import Audit
from designkit.errors import DesignError
from designkit.project import Change, Project
from designkit.reports import audits, balancing, charts, cooperative, people, rulings, versions
from designkit.reports import playtests as words
from designkit.results import PlayedVersion

MOST_PICTURES = 150
PICTURE_WIDTH, AUDIT_PICTURE_WIDTH = 200, 300  # pixels


@dataclass(frozen=True)
class Thumbnail:
    name: str  # of its CSS class, so that it stands once however many tables show it
    address: str
    width: int
    height: int


Pictures = dict[tuple[str, int], Thumbnail]  # by list and row


def playtest_page(
    playtests: Sequence[Playtest],
    replays: Sequence[str],
    changes: Sequence[str],
    played: Sequence[PlayedVersion] = (),
) -> tuple[str, list[str]]:
    """The page, and warnings: with a broken card template, the report only lacks its pictures."""
    project, cards = playtests[0].project, playtests[0].cards
    sizes = [abs(card.impact.value) if card.impact else 0 for card in cards]
    in_play = [index for index, card in enumerate(cards) if card.copies]
    pictures, warnings = card_pictures(
        project, sorted(in_play, key=lambda index: -sizes[index]), PICTURE_WIDTH
    )
    page = render_page(
        "playtest.html.j2",
        results=playtests,
        replays=replays,
        pictures=pictures,
        changes=changes,
        played=played,
    )
    return page, warnings


def audit_page(audit: Audit) -> tuple[str, list[str]]:
    wanted = sorted(audit.cards, key=lambda card: (not audit.problems_of(card), not card.text))
    pictures, warnings = card_pictures(audit.project, [card.index for card in wanted], AUDIT_PICTURE_WIDTH)
    return render_page("audit.html.j2", audit=audit, audits=audits, pictures=pictures), warnings


def compare_page(
    variants: Sequence[ComparedVariant],
    choice: BestVariant,
    sweeps: Sequence[Change],
    notes: Sequence[str],
    differences: Mapping[str, Sequence[str]] | None = None,
) -> str:
    by_label = {variant.label: variant for variant in variants}
    steps = [(sweep, [by_label[step.label] for step in sweep.sweep()]) for sweep in sweeps]
    return render_page(
        "compare.html.j2",
        variants=variants,
        choice=choice,
        sweeps=steps,
        notes=notes,
        differences=differences or {},
    )


def rulings_page(base: Playtest, weighed: Sequence[WeighedRuling], notes: list[str]) -> str:
    return render_page("rulings.html.j2", base=base, weighed=weighed, notes=notes, rulings=rulings)


def card_pictures(
    project: Project, wanted: Sequence[int], width: int, lang: str | None = None
) -> tuple[Pictures, list[str]]:
    """Of the first of these designs; or else none, and a warning."""
    try:
        return _draw(project, wanted[:MOST_PICTURES], width, lang) if wanted else {}, []
    except DesignError as error:
        return {}, [f"The report has no card pictures. {error}"]


def _draw(project: Project, wanted: Sequence[int], width: int, lang: str | None) -> Pictures:
    from designkit.faces.renderer import CardRenderer
    from designkit.graphics.raster import to_images
    from designkit.graphics.sizes import INCH

    renderer, designs = CardRenderer(project, lang=lang), project.designs
    faces = [renderer.front(designs[index]) for index in wanted]
    images: dict[int, Any] = {}
    for size in {face.width for face in faces}:  # a board must not make the cards small
        alike = {index: face for index, face in zip(wanted, faces, strict=True) if face.width == size}
        images |= dict(zip(alike, to_images([*alike.values()], dpi=round(width / size * INCH)), strict=True))
    pictures = {}
    for index, image in sorted(images.items()):
        kind, file = "png" if image.mode == "RGBA" else "jpeg", io.BytesIO()
        image.save(file, kind, quality=85)
        address = f"data:image/{kind};base64,{b64encode(file.getvalue()).decode()}"
        pictures[designs[index].list_id, designs[index].row] = Thumbnail(
            f"card-{index}", address, *image.size
        )
    return pictures


def render_page(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    """Kept, since compiling the templates takes longer than filling them."""
    here = Path(__file__).parent
    environment = Environment(
        loader=FileSystemLoader([here / "templates", here / "static"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        charts=charts, people=people, words=words, balancing=balancing, format_metric=format_metric
    )
    environment.globals.update(history=versions, cooperative=cooperative)
    environment.filters.update(percent=percent, title_of=metric_title)
    return environment
