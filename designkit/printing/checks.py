"""Every problem with the cards that can be found before paper is used."""

from dataclasses import dataclass, replace

from designkit.errors import DesignError
from designkit.graphics.display_list import Problem
from designkit.options import Progress
from designkit.printing.deck import Copy, draw_copies, renderer_for
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.pages import fill_sheets
from designkit.project import Design, Project


@dataclass(frozen=True)
class DeckProblem(Problem):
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
            try:
                copies = draw_copies(renderer, [design], settings.numbers)
                samples[design.list_id] = copies[0]
                faces = dict.fromkeys(face for copy in copies for face in (*copy.fronts, copy.back) if face)
                problems = [problem for face in faces for problem in face.problems]
            except DesignError as error:
                problems = [Problem("template", str(error))]
            for problem in problems:
                found.setdefault(problem.text, DeckProblem(problem.kind, problem.text, design, lang))
            if progress:
                progress("Checking cards", done, len(designs))
        warnings += renderer.warnings
        for copy in samples.values():
            try:
                fill_sheets([copy], settings)
            except DesignError as error:
                found.setdefault(str(error), DeckProblem("paper", str(error)))
    return list(found.values()), list(dict.fromkeys(warnings))
