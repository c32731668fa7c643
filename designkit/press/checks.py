"""Every problem that can be found before paper is used."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from designkit.draw import Studio
from designkit.errors import DesignError, place
from designkit.press.deck import Copy, Progress, draw_copies
from designkit.press.pages import fill_sheets
from designkit.press.setup import Setup
from designkit.press.sheets import open_studio
from designkit.source import Design, Project


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    design: Design | None = None
    lang: str | None = None


def check_game(
    project: Project, setup: Setup, languages: list[str], progress: Progress | None = None
) -> tuple[list[Finding], list[str]]:
    """The problems and the warnings. Each is told once, under the first language that has it."""
    found: dict[str, Finding] = {}
    warnings = []
    designs = [design for design in project.designs if design.count]
    for lang in languages:
        studio = open_studio(project, replace(setup, lang=lang))
        samples: dict[str, Copy] = {}
        for done, design in enumerate(designs, 1):
            for finding in _card_findings(studio, design, setup, samples):
                found.setdefault(finding.text, replace(finding, lang=lang))
            if progress:
                progress("Checking cards", done, len(designs))
        warnings += studio.warnings
        for copy in samples.values():
            try:
                fill_sheets([copy], setup)
            except DesignError as error:
                found.setdefault(str(error), Finding("paper", str(error)))
    return [*found.values(), *_rules_findings(project)], list(dict.fromkeys(warnings))


def _card_findings(
    studio: Studio, design: Design, setup: Setup, samples: dict[str, Copy]
) -> Iterator[Finding]:
    try:
        copies = draw_copies(studio, [design], setup.numbers)
    except DesignError as error:
        yield Finding("template", str(error), design)
        return
    samples[design.list_id] = copies[0]
    for face in [*(copy.front for copy in copies), copies[0].back]:
        for problem in face.problems if face else ():
            yield Finding(problem.kind, problem.text, design)


def _rules_findings(project: Project) -> Iterator[Finding]:
    """The rules are parsed and never run."""
    if project.rules_path:
        try:
            ast.parse(project.rules_path.read_bytes())
        except SyntaxError as error:
            yield Finding("rules", f"{place(project.rules_path, error.lineno)}: {error.msg}.")
        except (OSError, ValueError, RecursionError, MemoryError):
            yield Finding("rules", f"{place(project.rules_path)}: this cannot be read as Python.")
