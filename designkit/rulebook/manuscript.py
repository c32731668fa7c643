"""Finding the rulebook's template, and running it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from markupsafe import Markup
from PIL.Image import Image

from designkit.draw import Record, Sandbox, open_art
from designkit.errors import DesignError, place
from designkit.rulebook.book import Manuscript
from designkit.rulebook.cover import Cover
from designkit.rulebook.edition import Edition, sample, span
from designkit.rulebook.markdown import Inserts, Reader
from designkit.rulebook.picking import Card
from designkit.rulebook.play import Play
from designkit.rulebook.vocabulary import BACK_COVER, Piece, Vocabulary, functions
from designkit.source import Design, base_language, find_template, template_folders

_TEMPLATE = "rulebook.md.j2"
_SECONDS = 30  # more than a card gets, since a rulebook waits for cards to be drawn and games to be played
_FAN = 5


def read_manuscript(edition: Edition) -> Manuscript:
    path, inserts = _find_template(edition), Inserts()
    play = Play(edition)
    vocabulary = Vocabulary(edition, play, inserts.text)
    sandbox = Sandbox(
        template_folders(edition.project), autoescape=True, finalize=_printer(inserts), seconds=_SECONDS
    )
    sandbox.filters["listed"] = lambda items, last="and": edition.words.listed(
        list(map(_as_text, items)), last
    )
    names = functions(vocabulary) | _names(edition, vocabulary)
    sandbox.globals.update(names)  # for the macros of an imported file
    text = sandbox.render(path, names)

    def picture(name: str) -> Image:
        if art := edition.theme.art(name):
            return open_art(art, 180, 180)
        raise DesignError(
            f"there is no picture '{name}'", remedy="Put it in the game's folder, or in art/ there."
        )

    try:
        title, blocks = Reader(edition.theme, edition.words, inserts, picture).read(text)
    except DesignError as error:
        raise DesignError(error.cause, error.place or _line_with(path, error.cause), error.remedy) from None
    end = next((index for index, block in enumerate(blocks) if block is BACK_COVER), len(blocks))
    cover = _cover(edition, play, sample(vocabulary.on_cover, 9) or sample(edition.deck, _FAN))
    backs = [back for design in sample(edition.deck, 3) if (back := edition.studio.back(design))]
    return Manuscript(replace(cover, title=title or cover.title), blocks[:end], blocks[end + 1 :], backs)


def _find_template(edition: Edition) -> Path:
    project, lang = edition.project, edition.lang
    for name in dict.fromkeys([lang, base_language(lang)]):
        if path := find_template(project, f"rulebook.{name}.md.j2"):
            return path
    path = find_template(project, _TEMPLATE)
    if not path:
        raise DesignError(f"There is no {_TEMPLATE}.", place(project.folder), "Install designkit again.")
    if lang != project.languages[0] and path.parent.name != "default":
        edition.warn(
            f"There is no rulebook.{lang}.md.j2, so the text comes from {place(path)}. "
            "Copy it under that name, and translate it."
        )
    return path


def _line_with(path: Path, cause: str) -> str:
    """Markdown is read after the template has run, so the line is found by what the cause quotes."""
    quoted = cause.partition("'")[2].rpartition("'")[0]
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
    return place(
        path, next((number for number, line in enumerate(lines, 1) if quoted and quoted in line), None)
    )


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value["name"]) if isinstance(value, Card) else "" if value is None else str(value)


def _printer(inserts: Inserts) -> Callable[[Any], Markup]:
    def printed(value: Any) -> Markup:
        if isinstance(value, Markup):  # the template's own text, from a macro or a block
            return value
        if isinstance(value, Piece):
            return Markup(inserts.mark(value._block))
        text = _as_text(value)
        return Markup(text if not text or (isinstance(value, int) and value >= 0) else inserts.mark(text))

    return printed


def _names(edition: Edition, vocabulary: Vocabulary) -> dict[str, Any]:
    project = edition.project

    def options(mode: str) -> Record:
        known = next(each.options for each in project.modes if each.name == mode)
        return Record("options", {name: vocabulary.option(name, mode) for name in known})

    game = {
        "title": edition.title,
        "name": project.name,
        "players": project.modes[0].players,
        "lang": edition.lang,
        "has_rules": project.rules_path is not None,
    }
    modes = {
        mode.name: Record(
            "the mode", {"name": mode.name, "players": mode.players, "options": options(mode.name)}
        )
        for mode in project.modes
    }
    return {
        "game": Record("game", game),
        "options": options(project.modes[0].name),
        "modes": Record("modes", modes),
    }


def _cover(edition: Edition, play: Play, designs: list[Design]) -> Cover:
    project, words = edition.project, edition.words
    badges = []
    if project.settings_path or project.rules_path:
        counts = span([count for mode in project.modes for count in mode.players])
        players = words("1 player") if counts == "1" else words("{n} players", n=counts)
        badges.append(f"{{account-multiple}} {players}")
    if project.rules_path and (minutes := play.box_time()):
        badges.append(f"{{clock-outline}} {words('{n} min', n=minutes)}")
    badges.append(f"{{cards}} {edition.so_many_cards(sum(design.count for design in edition.deck))}")
    return Cover(
        edition.title,
        words("Rulebook"),
        words(project.rulebook.get("tagline", "")),
        words(project.rulebook.get("credits", "")),
        [edition.front(design) for design in designs],
        badges,
        edition.ink_saver,
    )
