"""The page that tells testers what changed, and the chart from version to version."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from html import unescape
from itertools import zip_longest
from typing import NamedTuple

from designkit.analysis.versions import MOST_CHARTED
from designkit.errors import DesignError
from designkit.printing.deck import Copy
from designkit.printing.print_record import Printed, counted, difference, drawn_plain, swap_names
from designkit.printing.settings import read_print_settings
from designkit.project import Design, Project
from designkit.project.languages import original_column
from designkit.project.translations import Words
from designkit.project.versions.changes import RowPair, game_changes, paired_rows
from designkit.project.versions.history import current_version
from designkit.reports.charts import Axis, axis
from designkit.reports.pages import card_pictures, render_page
from designkit.reports.versions import people_of
from designkit.results import ChangedCell, GameChanges, PlayedVersion
from designkit.rulebooks.edition import Edition
from designkit.rulebooks.manuscript import RulebookText

PICTURE_WIDTH = 300  # pixels


@dataclass(frozen=True)
class ChangesPage:
    html: str
    changes: GameChanges
    take_out: list[Printed]
    put_in: list[Printed]
    warnings: list[str]


class Swap(NamedTuple):
    pair: RowPair
    taken_out: int
    put_in: int

    @property
    def is_restyled(self) -> bool:
        """Whether it is replaced though it says the same."""
        return bool(self.taken_out and self.put_in) and all(c["column"] == "count" for c in self.pair.cells)

    @property
    def moved(self) -> int:
        """How many copies go to another deck as they are."""
        after = self.pair.after
        return after.count - self.put_in if after and self.pair.move else 0


def changes_page(old: Project, new: Project, lang: str | None) -> ChangesPage:
    settings = read_print_settings(new, lang=lang)
    words = Words(new, settings.lang or new.languages[0])
    (old_deck, had), (new_deck, wanted) = drawn_plain(old, settings), drawn_plain(new, settings)
    swaps = difference(had, wanted)
    out = _designs_of(swaps.take_out, old_deck, had)
    fresh = Counter(new_deck[position].design for position in swaps.fresh)
    copies = {copy.design: copy for copy in (*old_deck, *new_deck)}
    pairs = [_as_printed(_in_language(pair, new, words.lang), copies) for pair in paired_rows(old, new)]
    pairs = [pair for pair in pairs if pair.before or pair.after]
    cards = [Swap(pair, out[pair.before], fresh[pair.after]) for pair in pairs]  # type: ignore[index]
    cards = [each for each in cards if each.pair.cells or each.taken_out or each.put_in]
    cards.sort(key=lambda each: not each.pair.cells)
    pictures, warnings = [], []
    for side, project in enumerate((old, new)):
        places = {design: index for index, design in enumerate(project.designs)}
        designs = ((each.pair.before, each.pair.after)[side] for each in cards)
        shown = [places[each] for each in designs if each]
        drawn, faults = card_pictures(project, shown, PICTURE_WIDTH, settings.lang)
        pictures.append(drawn)
        warnings += faults
    try:
        rules = _changed_rules(old, new, settings.lang)
    except DesignError as error:
        rules = []
        warnings.append(f"The page leaves out what changed in the rulebook. {error}")
    changes, version = game_changes(old, new), current_version(new)
    take_out, put_in = swaps.take_out, [wanted[position] for position in swaps.fresh]
    html = render_page(
        "changes.html.j2",
        say=words,
        lang=words.lang,
        title=words.find(new.title) or new.title,
        names=swap_names(old, old_deck) | swap_names(new, new_deck),
        since=old.version,
        version=version,
        changes=changes,
        cards=cards,
        pictures=pictures,
        rules=rules,
        program_changed=old.has_rules and new.has_rules and "rules.py" in changes["other_files"],
        swaps={
            "Take out of the deck": counted(take_out, as_called=True),
            "Put in": counted(put_in, as_called=True),
        },
        marked=_marked,
    )
    return ChangesPage(html, changes, take_out, put_in, warnings + words.warnings)


def _in_language(pair: RowPair, project: Project, lang: str) -> RowPair:
    """With the cells of that language's deck alone, each under its original's header."""
    if not pair.after:
        return pair
    headers = [original_column(each["column"], pair.after, lang, project) for each in pair.cells]
    cells: list[ChangedCell] = [
        {**each, "column": header} for each, header in zip(pair.cells, headers, strict=True) if header
    ]
    return RowPair(pair.before, pair.after, cells)


def _as_printed(pair: RowPair, copies: Mapping[Design, Copy]) -> RowPair:
    """Without the designer's own notes: cells that the card does not show, and rows with no copies."""

    def is_shown(design: Design | None, cell: object) -> bool:
        copy = copies.get(design) if design else None
        text = f"{copy.name} {unescape(re.sub('<[^<>]*>', ' ', copy.front.source))}" if copy else ""
        return set(re.findall(r"\w+", str(cell))) <= set(re.findall(r"\w+", text))

    before, after = (each if each in copies else None for each in (pair.before, pair.after))
    faces = {(copies[each].name, copies[each].front.source) for each in (before, after) if each}
    cells = [
        each
        for each in pair.cells
        if each["column"] == "count"
        or each == pair.move
        or (len(faces) > 1 and is_shown(before, each["before"]) and is_shown(after, each["after"]))
    ]
    return RowPair(before, after, cells)


def _designs_of(cards: Sequence[Printed], deck: Sequence[Copy], keys: Sequence[Printed]) -> Counter[Design]:
    left, designs = Counter(cards), Counter[Design]()
    for copy, key in zip(deck, keys, strict=True):
        if left[key]:
            left[key] -= 1
            designs[copy.design] += 1
    return designs


def _changed_rules(old: Project, new: Project, lang: str | None) -> list[tuple[str, str, str]]:
    """Each paragraph of the rulebook that differs: its heading, and what it said and says."""
    before, after = _paragraphs(old, lang), _paragraphs(new, lang)
    matcher = SequenceMatcher(None, *([text for _, text in each] for each in (before, after)), autojunk=False)  # type: ignore[call-overload]
    changed = (
        (now[0] or was[0], was[1], now[1])
        for kind, start, end, new_start, new_end in matcher.get_opcodes()
        if kind != "equal"
        for was, now in zip_longest(before[start:end], after[new_start:new_end], fillvalue=("", ""))
    )
    return list(dict.fromkeys(changed))  # modes may share their rules


def _paragraphs(project: Project, lang: str | None) -> list[tuple[str, str]]:
    """Rulings are left out, since the page lists them by themselves."""
    edition = Edition(project, lang)
    questions = tuple(edition.words(ruling.question) for ruling in project.rulings)
    passages = RulebookText(edition, words_only=True).passages()
    return [(each.heading, each.plain) for each in passages if not each.plain.startswith(questions)]


def _marked(before: object, after: object) -> list[tuple[str, str]]:
    """The two as one, in parts that are `del`, `ins` or `span`. With little in common, each stays whole."""
    old, new = (re.findall(r"\w+|\s+|.", str(text)) for text in (before, after))
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > 1000)
    parts, start, new_start = [], 0, 0
    for end, new_end, size in matcher.get_matching_blocks():
        same = "".join(old[end : end + size])
        if not same.isspace():  # changed words that follow each other are one change
            parts += [
                ("del", "".join(old[start:end])),
                ("ins", "".join(new[new_start:new_end])),
                ("span", same),
            ]
            start, new_start = end + size, new_end + size
    if sum(len(text.strip()) for tag, text in parts if tag == "span") < len(str(after)) / 2:
        parts = [("del", str(before)), ("ins", str(after))]
    return [(tag, text) for tag, text in parts if text]


class Dot(NamedTuple):
    column: int
    value: float
    interval: Sequence[float] = ()
    players: Sequence[int] = ()  # where that may be why it differs from the next


@dataclass(frozen=True)
class Band:
    """One figure through the versions, with a line for each kind of player."""

    title: str
    unit: str
    y: Axis
    lines: dict[str, list[Dot]]


def chart_page(
    project: Project, played: Sequence[PlayedVersion], together: bool, about: str, warnings: Sequence[str]
) -> str:
    """`together` says that the players win or lose as one."""
    shown = [each for each in played if each["bots"] or people_of(each)]
    shown = [each for each in shown if each["kept"] or not any(v["kept"] for v in shown)][-MOST_CHARTED:]
    tables = {
        tuple(games["timed_players"]) for each in shown for _, games in people_of(each) if games["minutes"]
    }

    def people(figure: str) -> dict[str, list[Dot]]:
        lines: dict[str, list[Dot]] = {}
        for column, each in enumerate(shown):
            for where, games in people_of(each):
                won = 100 * games["first_seat_wins"] / known if (known := games["known_winners"]) else None
                if (
                    value := {"fun": games["fun"], "minutes": games["minutes"], "won": won}[figure]
                ) is not None:
                    players = games["timed_players"] if figure == "minutes" and len(tables) > 1 else ()
                    if figure == "won" and not together:  # a fair share depends on how many play
                        players = games["known_winner_players"]
                    lines.setdefault(where, []).append(Dot(column, value, players=players))
        return lines

    def bots(metric: str, scale: float = 1) -> dict[str, list[Dot]]:
        figures = ((column, (each["bots"] or {}).get(metric)) for column, each in enumerate(shown))
        dots = [Dot(c, scale * f["value"], [scale * end for end in f["interval"]]) for c, f in figures if f]
        return {"bots": dots} if dots else {}

    def band(title: str, unit: str, lines: dict[str, list[Dot]], *ends: float) -> list[Band]:
        values = [value for dots in lines.values() for dot in dots for value in (dot.value, *dot.interval)]
        return [Band(title, unit, axis([*values, *ends]), lines)] if lines else []

    bands = [
        *band("Length, in turns", "", bots("turns"), 0),
        *band("Length, in minutes", "", people("minutes"), 0),
        *(
            band("Games won", "%", bots("win_rate", 100) | people("won"), 0, 100)
            if together
            else band(
                "Fairness: the gap between the best and the worst seat", "%", bots("seat_gap", 100), 0, 10
            )
        ),
        *band("Fairness: games that the first player won", "%", {} if together else people("won"), 0, 100),
        *band("Fun, from 1 to 5", "", people("fun"), 1, 5),
    ]
    return render_page(
        "versions.html.j2",
        project=project,
        played=played,
        shown=shown,
        bands=bands,
        together=together,
        about=about,
        warnings=warnings,
    )
