"""Every problem with the cards that can be found before paper is used."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from designkit.errors import DesignError
from designkit.faces.renderer import CardRenderer
from designkit.options import Progress
from designkit.printing.deck import Copy, draw_copies, renderer_for
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.pages import fill_sheets
from designkit.project import Design, Project


@dataclass(frozen=True)
class DeckProblem:
    kind: str
    text: str
    design: Design | None = None
    lang: str | None = None


def check_game(
    project: Project, settings: PrintSettings, languages: list[str], progress: Progress | None = None
) -> tuple[list[DeckProblem], list[str]]:
    """The problems and the warnings. Each is told once, under the first language that has it."""
    found: dict[str, DeckProblem] = {}
    warnings = []
    designs = [design for design in project.designs if design.count]
    for lang in languages:
        renderer = renderer_for(project, replace(settings, lang=lang))
        samples: dict[str, Copy] = {}
        for done, design in enumerate(designs, 1):
            for problem in _card_problems(renderer, design, settings, samples):
                found.setdefault(problem.text, replace(problem, lang=lang))
            if progress:
                progress("Checking cards", done, len(designs))
        warnings += renderer.warnings
        for copy in samples.values():
            try:
                fill_sheets([copy], settings)
            except DesignError as error:
                found.setdefault(str(error), DeckProblem("paper", str(error)))
    return list(found.values()), list(dict.fromkeys(warnings))


def _card_problems(
    renderer: CardRenderer, design: Design, settings: PrintSettings, samples: dict[str, Copy]
) -> Iterator[DeckProblem]:
    try:
        copies = draw_copies(renderer, [design], settings.numbers)
    except DesignError as error:
        yield DeckProblem("template", str(error), design)
        return
    samples[design.list_id] = copies[0]
    for face in dict.fromkeys(face for copy in copies for face in (*copy.fronts, copy.back)):
        for problem in face.problems if face else ():
            yield DeckProblem(problem.kind, problem.text, design)
