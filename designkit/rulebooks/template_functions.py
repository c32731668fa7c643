"""What a rulebook's template can call. Every public method here is listed in docs/rulebooks.md."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partialmethod
from typing import Any

from markupsafe import Markup

from designkit.errors import DesignError, suggest
from designkit.graphics.display_list import Face
from designkit.project import (
    Design,
    Mode,
    Ruling,
    by_players,
    column_key,
    pick_mode,
    pick_players,
    setting_place,
)
from designkit.project.prose import prose_markdown
from designkit.project.translations import capital
from designkit.rulebooks.card_lookup import CardLookup, Cards, TemplateCard
from designkit.rulebooks.edition import Edition, sample, span
from designkit.rulebooks.figures import inventory
from designkit.rulebooks.figures.sizing import read_size
from designkit.rulebooks.figures.spreads import MARKS, Spread, annotated, diagram
from designkit.rulebooks.figures.tabletop import table_figure
from designkit.rulebooks.layout.blocks import PAGE_BREAK, Block
from designkit.rulebooks.layout.tables import table
from designkit.rulebooks.markdown import Inserts
from designkit.rulebooks.narration.book_narrator import BookNarrator
from designkit.rulebooks.narration.sample_play import SamplePlay
from designkit.rulebooks.playing_time import PlayingTime

_MOST_SHOWN = {"row": 60, "fan": 15, "stack": 15}
_NOTHING = Block(lambda style, width: [])
BACK_COVER = replace(_NOTHING)  # known by its identity


class Insert:
    """A figure, table or list. A template can pass it on or print it, but not look inside."""

    def __init__(self, block: Block, spread: Spread | None = None) -> None:
        self._block, self._spread = block, spread

    def __str__(self) -> str:
        raise DesignError("a figure cannot be used as text", remedy="Print it on a line of its own: {{ … }}")


class TemplateFunctions:
    def __init__(self, edition: Edition, time: PlayingTime, inserts: Inserts) -> None:
        self._edition, self._project, self._words = edition, edition.project, edition.words
        self._text: Callable[[Any], str] = lambda value: inserts.text(str(value))
        self._play, self._time, self._inserts = SamplePlay(edition), time, inserts
        self._picker = CardLookup(edition, self._text)
        self.on_cover: list[Design] = []
        self.rulings_left = [ruling.name for ruling in self._project.rulings]

    # Numbers and words

    def has(self, cards: Cards) -> bool:
        return self._picker.has(cards)

    def cards(self, cards: Cards = None, /, *, order: str | None = None, **cells: Any) -> list[TemplateCard]:
        designs = self._picker.designs(cards)
        for name, value in cells.items():
            column = self._picker.column(name)
            designs = [
                design for design in designs if value in (design.values.get(column), design.texts.get(column))
            ]
        if order:
            ranks = {value: rank for rank, value in enumerate(self.values(order))}
            column = self._picker.column(order)
            designs.sort(key=lambda design: ranks.get(design.values.get(column), len(ranks)))
        return [self._picker.card(design) for design in designs]

    def card(self, cards: Cards) -> TemplateCard:
        return self._picker.card(self._picker.one(cards))

    def total(self, cards: Cards = None) -> int:
        return sum(design.count for design in self._picker.designs(cards))

    def values(self, column: str, cards: Cards = None) -> list[Any]:
        """The different values of a column, as rules see them: numbers in order, words as they come."""
        column = self._picker.column(column)
        found = dict.fromkeys(design.values.get(column) for design in self._picker.designs(cards))
        numbers = sorted(value for value in found if isinstance(value, int | float))
        return [*numbers, *(value for value in found if isinstance(value, str))]

    def option(self, name: str, mode: str | None = None, players: int | None = None) -> Any:
        chosen = self._mode(mode)
        if name not in chosen.options:
            where = f"the mode '{chosen.name}'" if chosen.name else "game.toml"
            raise DesignError(f"there is no option '{name}' in {where}", remedy=suggest(name, chosen.options))
        value = chosen.options[name]
        if not by_players(value):
            return value
        if players is None:
            return ByPlayers(self._by_players(name, chosen), self._words)
        if players not in value:
            raise DesignError(f"'{name}' has no value for {players} players", remedy="Add one in game.toml.")
        return value[players]

    def players(self, mode: str | None = None) -> str:
        return span(self._mode(mode).players)

    def minutes(self, mode: str | None = None, players: int | None = None) -> str:
        chosen = self._mode(mode)
        counts = chosen.players if players is None else [self._players(chosen, players)]
        return self._time.minutes(chosen, counts)

    def say(self, phrase: Any, **values: Any) -> str:
        return self._words(self._text(phrase), **values)

    # Lists and tables

    def components(
        self, by: str | None = None, cards: Cards = None, labels: Mapping[Any, str] | None = None
    ) -> Insert:
        designs = self._picker.components(cards)
        if by is None and (usual := self._project.rulebook.get("group_by")):
            try:
                by = self._group_column(usual) or usual
            except DesignError as error:
                raise DesignError(
                    error.cause, setting_place(self._project, "rulebook", "group_by"), error.remedy
                ) from None
        if not by and len({design.list_id for design in designs}) < 2:
            return Insert(inventory.plain_components(self._edition, designs))
        column = self._group_column(by) if by else None
        names = {str(value): self._text(label) for value, label in (labels or {}).items()}
        groups: dict[str, list[Design]] = {}
        for design in designs:
            # Other components go by their list, unless it has the column too.
            by_list = column is None or (design.kind != "card" and column not in design.texts)
            cell = design.list_id if by_list else design.texts.get(column or "", "")
            own = self._edition.translated(design).texts.get(column or "", cell)
            label = own if own != cell else self._words(cell or "Other")
            label = names.get(cell) or (capital(label) if label.replace(" ", "").isalpha() else label)
            groups.setdefault(label, []).append(design)
        return Insert(inventory.grouped_components(self._edition, groups))

    def texts(self, cards: Cards = None) -> list[TemplateCard]:
        """The cards that a glossary would list."""
        return [
            self._picker.card(design)
            for design in self._picker.components(cards)
            if inventory.card_text(self._edition, design)
        ]

    def glossary(self, cards: Cards = None, column: str | None = None) -> Insert:
        def read(design: Design) -> list[tuple[str, str]]:
            if column is None:
                return inventory.card_text(self._edition, design)
            cell = self._edition.translated(design).texts.get(self._picker.column(column), "")
            return [("", cell)] if cell else []

        texts = {design: read(design) for design in self._picker.components(cards)}
        return Insert(inventory.glossary(self._edition, texts))

    def option_table(self, labels: Mapping[str, str] | None = None, mode: str | None = None) -> Insert:
        chosen = self._mode(mode)
        names = [name for name in chosen.options if not self._project.ruling(name)]
        labels = labels or {name: capital(self._words(name.replace("_", " "))) for name in names}
        if not labels:
            return Insert(_NOTHING)
        rows = [(self._text(label), self.option(name, mode)) for name, label in labels.items()]
        counts = sorted({count for _, value in rows if isinstance(value, ByPlayers) for count in value})
        head = [self._words("Players"), *map(str, counts)] if counts else ["", ""]
        body = []
        for label, value in rows:
            cells = [
                value.get(count, "–") if isinstance(value, ByPlayers) else value for count in counts or [0]
            ]
            body.append([label, *map(self._wording, cells)])
        return Insert(table([head, *body], [0, *[0.5] * (len(head) - 1)], self._edition.theme))

    def rulings(self, *names: str) -> Markup:
        """Questions and answers: those that are named, or else all that have not been printed yet."""
        known = {ruling.name: ruling for ruling in self._project.rulings}
        for name in (name for name in map(self._text, names) if name not in known):
            raise DesignError(f"there is no ruling '{name}' in game.toml", remedy=suggest(name, known))
        entries = []
        for name in [*map(self._text, names)] or self.rulings_left.copy():
            if name in self.rulings_left:
                self.rulings_left.remove(name)
            question, answer = self._words(known[name].question), self._answer(known[name])
            entries.append(
                Markup("\n\n**{}**\\\n{}\n\n").format(*map(self._inserts.mark, (question, answer)))
            )
        return Markup().join(entries)

    def prose(self, name: str) -> Markup:
        """A file of the game's folder. It is never run as a template."""

        def has_picture(picture: str) -> bool:
            if "://" not in picture and self._edition.theme.art(picture):
                return True
            self._edition.warn(
                f"{name}: The picture '{picture:.80}' is left out. Put it in the game's folder."
            )
            return False

        folder, name = self._project.folder.resolve(), self._text(name)
        if not (path := (folder / name).resolve()).is_relative_to(folder):
            raise DesignError(f"'{name}' is not in the game's folder", remedy="Copy it there.")
        return Markup(prose_markdown(path, self._inserts.mark, has_picture))

    # Cards as pictures

    def back(self, cards: Cards = None, *, caption: str = "", label: str = "", size: Any = None) -> Insert:
        design = self._picker.one(cards)
        spread = Spread(
            "row",
            [self._edition.renderer.back(design) or self._edition.front(design)],
            label=self._text(label),
        )
        return Insert(diagram([[spread]], self._text(caption), read_size(size)), spread)

    def face(
        self, cards: Cards, labels: Mapping[str, Any] | None = None, *, caption: str = "", size: Any = None
    ) -> Insert:
        design = self._picker.one(cards)
        size = "large" if size is None and design.kind == "board" else size
        if not labels:
            return self._spread("row", self._picker.card(design), caption=caption, size=size)
        face = self._edition.front(design)
        pointers = [(self._text(text), *_spot(face, spot)) for text, spot in labels.items()]
        return Insert(annotated(face, pointers, self._text(caption), read_size(size)))

    def figure(self, *parts: Any, caption: str = "", size: Any = None) -> Insert:
        def one(part: Any) -> Spread | str:
            if isinstance(part, Insert) and part._spread:
                return part._spread
            return self._text(part)

        lines = parts if all(isinstance(part, list | tuple) for part in parts) else [parts]
        return Insert(
            diagram(
                [[one(part) for part in line] for line in lines if line], self._text(caption), read_size(size)
            )
        )

    # From a real game

    def rules(self, mode: str | None = None) -> Any:
        return self._play.rules(self._mode(mode))

    def setup_table(
        self,
        mode: str | None = None,
        players: int | None = None,
        *,
        seed: int | None = None,
        hide: Sequence[str] = (),
        clockwise: bool = True,
        caption: str | None = None,
        names: Sequence[str] = (),
        size: Any = None,
    ) -> Insert:
        chosen = self._mode(mode)
        count = self._players(chosen, players)
        told = self._game_names(hide, names, count)
        if caption is not None:
            caption = self._text(caption)
        elif names:
            caption = self._words(
                "The table after set-up, as {player} sees it.", player=told.player(1)[0].text
            )
        else:
            caption = self._words("The table after set-up, as Player 1 sees it.")
        log = self._play.game_log(chosen, count, _whole(seed, "seed", 0), 1)
        return Insert(table_figure(told, log.table, count, bool(clockwise), caption, read_size(size)))

    def example(
        self,
        mode: str | None = None,
        players: int | None = None,
        *,
        seed: int | None = None,
        hide: Sequence[str] = (),
        turns: int | None = None,
        start: int = 1,
        names: Sequence[str] = (),
    ) -> Insert:
        chosen = self._mode(mode)
        count = self._players(chosen, players)
        numbers = _whole(seed, "seed", 0), _whole(start, "start", 1) or 1, _whole(turns, "turns", 1)
        return Insert(self._play.example(chosen, count, *numbers, self._game_names(hide, names, count)))

    # Pages

    def cover(self, cards: Cards) -> str:
        self.on_cover = self._picker.designs(cards)
        return ""

    def page_break(self) -> Insert:
        return Insert(PAGE_BREAK)

    def back_cover(self) -> Insert:
        return Insert(BACK_COVER)

    def _mode(self, name: str | None) -> Mode:
        return pick_mode(self._project, name)

    def _group_column(self, name: str) -> str | None:
        """None for `list`, unless a column has that name."""
        is_column = any("list" in design.texts for design in self._edition.designs)
        return None if column_key(name) == "list" and not is_column else self._picker.column(name)

    def _game_names(self, hide: Sequence[str], names: Sequence[str], players: int) -> BookNarrator:
        if names and (not isinstance(names, list | tuple) or len(names) < players):
            raise DesignError(
                f"`names` needs a name for each of {players} players", remedy='Write names=["Ana", "Ben", …].'
            )
        return BookNarrator(self._edition, _names(hide), list(map(self._text, names)))

    def _players(self, mode: Mode, players: int | None) -> int:
        try:
            return pick_players(mode, _whole(players, "players", 0))
        except DesignError as error:  # the fault is on the template's line, not in game.toml
            raise DesignError(error.cause, remedy="Ask for another number, or leave `players` out.") from None

    def _by_players(self, name: str, mode: Mode) -> dict[int, Any]:
        fewest, most = mode.players
        return {
            count: value for count, value in sorted(mode.options[name].items()) if fewest <= count <= most
        }

    def _answer(self, ruling: Ruling) -> str:
        """With a part for each mode and number of players, where those differ."""

        def in_mode(mode: Mode) -> str:
            value = self.option(ruling.name, mode.name)
            if isinstance(value, ByPlayers):
                return str(ByPlayers({n: worded(each) for n, each in value.items()}, self._words))
            return worded(value)

        def worded(choice: Any) -> str:
            return self._words(ruling.wording(choice)).rstrip(".")

        if not ruling.choices:
            return self._words(ruling.answer)
        answers = {mode.name: in_mode(mode) for mode in self._project.modes}
        if len(set(answers.values())) > 1:
            return " ".join(f"{capital(self._words(name))}: {text}." for name, text in answers.items())
        text = capital(answers.popitem()[1])
        return text if text.endswith(("!", "?", "。")) else f"{text}."

    def _wording(self, value: Any) -> str:
        if isinstance(value, bool):
            return self._words("yes" if value else "no")
        if isinstance(value, Mapping):
            return ", ".join(f"{self._wording(key)}: {self._wording(part)}" for key, part in value.items())
        return ", ".join(map(self._wording, value)) if isinstance(value, list) else self._words(str(value))

    def _spread(
        self,
        layout: str,
        cards: Cards,
        *,
        caption: str = "",
        label: str = "",
        labels: Sequence[Any] = (),
        lit: Any = (),
        mark: str = "",
        size: Any = None,
    ) -> Insert:
        if labels and layout != "row":
            raise DesignError(f"{layout}() takes no `labels`", remedy="Use row(), or give one `label`.")
        if mark and mark not in MARKS:
            raise DesignError(f"there is no mark '{mark}'", remedy=suggest(mark, MARKS))
        designs = sample(self._picker.designs(cards), _MOST_SHOWN[layout])
        positions = [lit] if isinstance(lit, int) else list(lit)
        if not all(isinstance(position, int) for position in positions):
            raise DesignError(
                "`lit` takes positions", remedy="Count from 1, or from -1 for the last: lit=[1, -1]"
            )
        highlighted = {position - 1 if position > 0 else len(designs) + position for position in positions}
        faces = [self._edition.front(design) for design in designs]
        spread = Spread(
            layout, faces, highlighted, self._text(label), [self._text(text) for text in labels], mark
        )
        block = diagram([[spread]], self._text(caption), read_size(size))
        return Insert(block if designs else _NOTHING, spread)

    row = partialmethod(_spread, "row")
    fan = partialmethod(_spread, "fan")
    stack = partialmethod(_spread, "stack")


class ByPlayers(dict[int, Any]):
    """An option that depends on the number of players. Printed whole, it reads as a phrase."""

    def __init__(self, values: Mapping[int, Any], words: Callable[..., str]) -> None:
        super().__init__(values)
        self._words = words

    def __str__(self) -> str:
        parts = [
            self._words("{value} with {n} players", value=value, n=count) for count, value in self.items()
        ]
        return ", ".join(parts)


def functions(vocabulary: TemplateFunctions) -> dict[str, Callable[..., Any]]:
    """The public methods by name. A call with the wrong arguments says which are right."""

    def checked(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        signature = inspect.signature(method)

        def call(*arguments: Any, **keywords: Any) -> Any:
            try:
                signature.bind(*arguments, **keywords)
            except TypeError as error:
                raise DesignError(
                    f"{name}(): {error}", remedy=f"It takes: {', '.join(signature.parameters) or 'nothing'}."
                ) from None
            return method(*arguments, **keywords)

        return call

    methods = inspect.getmembers(vocabulary, callable)
    return {name: checked(name, method) for name, method in methods if not name.startswith("_")}


def _names(names: Sequence[str]) -> set[str]:
    return {names} if isinstance(names, str) else set(map(str, names))


def _whole(value: Any, name: str, least: int) -> int | None:
    if value is None or (isinstance(value, int) and value >= least):
        return value
    raise DesignError(f"`{name}` cannot be {value!r}", remedy=f"Give a whole number, {least} or more.")


def _spot(face: Face, spot: Any) -> tuple[float, float]:
    """Millimetres or percentages from the card's top-left corner, as shares of its size."""
    with suppress(TypeError, ValueError):
        across, down = (
            float(part[:-1]) / 100 if str(part).endswith("%") else float(part) / side
            for part, side in zip(spot, (face.width, face.height), strict=True)
        )
        if 0 <= across <= 1 and 0 <= down <= 1 and not isinstance(spot, str):
            return across, down
    remedy = (
        'Give millimetres or percentages from its top-left corner: {"Cost": (8, 8), "Art": ("50%", "40%")}'
    )
    raise DesignError(f"{spot!r} is not a point on the card", remedy=remedy)
