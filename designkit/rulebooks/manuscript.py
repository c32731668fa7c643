"""Finding the rulebook's template, and running it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from markupsafe import Markup

from designkit.errors import DesignError, place
from designkit.faces.templates.names import TemplateRecord
from designkit.faces.templates.sandbox import Sandbox
from designkit.graphics.images import Bitmap, to_bitmap
from designkit.project import Design, base_language, find_template, players_line, template_folders
from designkit.project.kits import kit_spec
from designkit.project.reader.formats.decoding import read_text
from designkit.project.translations import capital
from designkit.project.workspace import BUNDLED
from designkit.rulebooks.book import Manuscript
from designkit.rulebooks.card_lookup import TemplateCard
from designkit.rulebooks.credits import with_icon_credits
from designkit.rulebooks.edition import Edition, sample
from designkit.rulebooks.figures.cover import Cover
from designkit.rulebooks.kit_functions import KitFunctions
from designkit.rulebooks.layout.blocks import Block, heading
from designkit.rulebooks.markdown import Inserts, MarkdownReader, Passage
from designkit.rulebooks.playing_time import PlayingTime
from designkit.rulebooks.template_functions import BACK_COVER, Insert, TemplateFunctions, functions
from designkit.text.direction import is_mostly_rtl
from designkit.text.markup import Span

_TEMPLATE = "rulebook.md.j2"
_SECONDS = 30  # more than a card gets, since a rulebook waits for cards to be drawn and games to be played
_FAN = 5


class RulebookText:
    """The Markdown that the game's template gives."""

    def __init__(self, edition: Edition, words_only: bool = False) -> None:
        """With `words_only` no game is played, so examples of play and times are left out."""
        self._edition, self._path, inserts = edition, _find_template(edition), Inserts()
        self.time = PlayingTime(edition)
        self.functions = TemplateFunctions(edition, self.time, inserts)
        sandbox = Sandbox(
            template_folders(edition.project), autoescape=True, finalize=_printer(inserts), seconds=_SECONDS
        )
        sandbox.filters["listed"] = lambda items, last="and": edition.words.listed(
            list(map(_as_text, items)), last
        )
        names = functions(self.functions) | _names(edition, self.functions)
        if words_only:
            names |= dict.fromkeys(("setup_table", "example"), lambda *_, **__: "")
            names["minutes"] = lambda *_, **__: "…"
        sandbox.globals.update(names)  # for the macros of an imported file
        self.text = sandbox.render(self._path, names)
        edition.rtl |= is_mostly_rtl(inserts.text(self.text))
        self.reader = MarkdownReader(edition.theme, edition.words, inserts, self._picture)

    def blocks(self) -> tuple[list[Span], list[Block]]:
        """The title, if the text has one, and the rest."""
        with self._placed():
            return self.reader.read(self.text)

    def passages(self) -> list[Passage]:
        with self._placed():
            return self.reader.passages(self.text)

    def cover(self) -> Cover:
        designs = sample(self.functions.on_cover, 9) or sample(self._edition.cards, _FAN)
        return _cover(self._edition, self.time, designs)

    @contextmanager
    def _placed(self) -> Iterator[None]:
        try:
            yield
        except DesignError as error:
            where = error.place or _line_with(self._path, error.cause)
            raise DesignError(error.cause, where, error.remedy) from None

    def _picture(self, name: str) -> Bitmap:
        if art := self._edition.theme.art(name):
            photo = self._edition.theme.picture(art)
            return to_bitmap(photo, 180 * min(1, photo.width / photo.height))
        raise DesignError(
            f"there is no picture '{name}'", remedy="Put it in the game's folder, or in art/ there."
        )


def read_manuscript(edition: Edition) -> Manuscript:
    book = RulebookText(edition)
    title, blocks = book.blocks()
    end = next((index for index, block in enumerate(blocks) if block is BACK_COVER), len(blocks))
    body, back_cover = blocks[:end], blocks[end + 1 :]
    if book.functions.rulings_left:  # those that the template did not place make the last chapter
        level = 1 if len(re.findall(r"(?m)^# ", book.text)) > 1 else 2
        body.append(heading(level, [Span(edition.words("Questions and answers"))]))
        body += book.reader.read(str(book.functions.rulings()))[1]
    cover = book.cover()
    backs = [back for design in sample(edition.cards, 3) if (back := edition.renderer.back(design))]
    manuscript = Manuscript(replace(cover, title=title or cover.title), body, back_cover, backs)
    return with_icon_credits(edition, manuscript)


def _find_template(edition: Edition) -> Path:
    project, lang = edition.project, edition.lang
    for name in dict.fromkeys([lang, base_language(lang)]):
        if path := find_template(project, f"rulebook.{name}.md.j2"):
            return path
    if not (path := find_template(project, _TEMPLATE)):
        raise DesignError(f"There is no {_TEMPLATE}.", place(project.folder), "Install designkit again.")
    is_an_examples = path.is_relative_to(BUNDLED / "templates") and project.workspace != BUNDLED
    if project.kit and (path.parent.name == "default" or is_an_examples):
        path = kit_spec(project.kit).rulebook
    if lang != project.languages[0] and path.parent.name != "default":
        edition.warn(
            f"There is no rulebook.{lang}.md.j2, so the text comes from {place(path)}. "
            "Copy it under that name, and translate it."
        )
    return path


def _line_with(path: Path, cause: str) -> str:
    """Markdown is read after the template has run, so the line is found by what the cause quotes."""
    quoted = cause.partition("'")[2].rpartition("'")[0]
    lines = read_text(path.read_bytes(), path).splitlines()
    return place(
        path, next((number for number, line in enumerate(lines, 1) if quoted and quoted in line), None)
    )


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value["name"]) if isinstance(value, TemplateCard) else "" if value is None else str(value)


def _printer(inserts: Inserts) -> Callable[[Any], Markup]:
    def printed(value: Any) -> Markup:
        if isinstance(value, Markup):  # the template's own text, from a macro or a block
            return value
        if isinstance(value, Insert):
            return Markup(inserts.mark(value._block))
        text = _as_text(value)
        return Markup(text if not text or (isinstance(value, int) and value >= 0) else inserts.mark(text))

    return printed


def _names(edition: Edition, template_functions: TemplateFunctions) -> dict[str, Any]:
    project, kit = edition.project, KitFunctions(edition)

    def options(mode: str) -> TemplateRecord:
        known = next(each.options for each in project.modes if each.name == mode)
        return TemplateRecord("options", {name: template_functions.option(name, mode) for name in known})

    game = {
        "title": edition.title,
        "name": project.name,
        "players": project.modes[0].players,
        "lang": edition.lang,
        "has_rules": project.has_rules,
    }
    modes = {
        mode.name: TemplateRecord(
            "the mode", {"name": mode.name, "players": mode.players, "options": options(mode.name)}
        )
        for mode in project.modes
    }
    return {
        "game": TemplateRecord("game", game),
        "options": options(project.modes[0].name),
        "modes": TemplateRecord("modes", modes),
        "kit_cards": kit.cards,
        "kit_does": kit.does,
        "kit_keywords": kit.keywords,
        "kit_noun": kit.noun,
    }


def _cover(edition: Edition, time: PlayingTime, designs: list[Design]) -> Cover:
    project, words = edition.project, edition.words
    badges = []
    if players := players_line(project, words):
        badges.append(f"{{account-multiple}} {players}")
    if minutes := time.on_cover():
        badges.append(f"{{clock-outline}} {words('{n} min', n=minutes)}")
    if age := str(project.rulebook.get("age", "")):
        badges.append(f"{{human-male-child}} {words('Ages {n}', n=age + '+' * age.isdecimal())}")
    badges.append(f"{{cards}} {words.counts(edition.cards)}")
    return Cover(
        edition.title,
        words("Rulebook"),
        words(project.rulebook.get("tagline", "")),
        " · ".join(filter(None, [words(project.rulebook.get("credits", "")), capital(edition.version)])),
        [edition.front(design) for design in designs],
        badges,
        edition.ink_saver,
    )
