"""What each column of a list is: the one reading that looks, kits, analysis and bots share.

The designer's own choice of roles goes first. The rest is guessed from the headers and the cells.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from designkit.project.model import CardList, column_names
from designkit.project.numbers import is_number
from designkit.project.reader.guessing.cells import (
    is_colour_code,
    is_file,
    is_machine_text,
    is_nothing,
    is_path,
    is_sentence,
    tick,
)
from designkit.project.reader.guessing.header_names import name_rank, word_set, words
from designkit.project.roles import FACTIONS, HIDE, PRICES, ROLES, SHOW, header_key, headers_named
from designkit.shell import shell_word

_SAMPLE = 300  # cells of a column that are looked at
_LONGEST_COST = 24
# These also name other things: "Art" is German for a kind, and a flash card has a front.
_NOT_ALWAYS_ART = {"art", "front", "face", "symbol"}
_LAYOUT = word_set("""
    template layout font fontsize offset rotation opacity zoom css align alignment px dpi margin padding
    bleed watermark uuid guid slug filename prefab sprite shader folder
    police gabarit vorlage plantilla szablon
""")
_FRAME = word_set("border frame background bg overlay")
_MEASURE = word_set("scale size x y width height style colour color pos position bold italic taille")
_ELEMENT = _FRAME | word_set("text title name art image img icon picture rules flavor flavour")
_REMARKS = word_set("""
    note notes comment comments todo remark remarks changelog feedback notizen kommentar notas comentarios
    commentaire commentaires uwagi заметки комментарий 备注 備註 備考 メモ
""")
_WHOSE = word_set("design designer designers dev internal private playtest balance my art artist image card")
_ART_BRIEF = word_set("prompt brief idea ideas description direction concept reference ref status source")
_ART_STYLE = word_set("""
    watercolour watercolor illustration painting drawing sketch render vector style background lighting
    centred centered closeup watermark photorealistic cinematic portrait palette detailed art
""")
_ESTIMATE = word_set("est estimate estimated expected calculated calc computed balance efficiency winrate")
_SWITCH = word_set("print printed enabled active include included done implemented ready tested approved")
_PROGRESS = word_set("draft wip done final todo ok approved testing tested ready cut new idea review")
_LANGUAGES = word_set("en es fr de it pt pl nl ru uk sv cs hu tr ja jp zh cn ko kr ar he br")
_SORTING = f"{ROLES['type']} {ROLES['colour']} {FACTIONS} subtype subtypes tags tag species family"
_CREDITS = "artist illustrator credit credits version"
_UNPLAYED_ROLES = ("art", "back", "flavour", "code")

# Why a column is left off the cards.
_NOTES, _TRANSLATION, _CODES = "working notes", "another language", "files, addresses or codes"
_ON_BACKS = "it is on their backs"
_NO_PICTURES, _OTHER_LAYOUT = "no pictures that are here", "another tool's layout"
TO_PRINT_ONE = "To print one,"  # starts a remedy, which the live page ends with its own control


class PictureFinder(Protocol):
    """Finds what a cell names, or gives None."""

    def art(self, name: str, /) -> object: ...
    def icon(self, name: str, /) -> object: ...


@dataclass(frozen=True)
class ColumnRoles:
    cards: CardList
    headers: Mapping[str, str]  # by role
    flavours: Sequence[str]  # the column with that role, and any more of its kind
    faction: str | None  # the column that sorts the cards into sides; it is also labelled, or has a role
    labelled: Sequence[str]  # the other columns that are printed, each with its label
    left_off: Mapping[str, str]  # the columns that are not, and why

    @property
    def unplayed(self) -> set[str]:
        """The columns that say nothing of how a card plays: names, counts, art, flavour, notes."""
        cards, useless = self.cards, (_NOTES, _TRANSLATION, _NO_PICTURES, _OTHER_LAYOUT)
        found = {cards.name_column, cards.count_column, *map(self.headers.get, _UNPLAYED_ROLES)}
        found.update(self.flavours, headers_named(_CREDITS, self.labelled))
        return {header for header in cards.headers if header in found or self.left_off.get(header) in useless}

    @property
    def working_notes(self) -> set[str]:
        return {header for header, why in self.left_off.items() if why == _NOTES}

    @property
    def sorting(self) -> list[str]:
        """The columns whose words group the cards: types, colours, factions and tags."""
        found = {*map(self.headers.get, ("type", "colour")), *headers_named(_SORTING, self.cards.headers)}
        found -= self.unplayed - {self.cards.name_column}
        return [header for header in self.cards.headers if header in found]

    @property
    def price(self) -> str | None:
        """The column of costs, unless it holds ranks or values that nobody pays."""
        header = self.headers.get("cost", "")
        is_paid = (
            "cost" in self.cards.roles or "cost" in words(header) or headers_named(PRICES, words(header))
        )
        return header if header and is_paid else None

    def of_columns(self, cards: CardList) -> Iterator[tuple[str, str, str]]:
        """Each filled column with its role, or else `SHOW` or `HIDE`, and why it is left off."""
        roles = dict.fromkeys(self.flavours, "flavour") | {
            header: role for role, header in self.headers.items()
        }
        for header in cards.headers:
            if header in roles:
                yield header, roles[header], ""
            elif header != cards.count_column and any(design.cells[header] for design in cards.designs):
                yield header, SHOW if header in self.labelled else HIDE, self.left_off.get(header, "")

    def note(self) -> str:
        """What was left off on a guess, and how to overrule it; "" if nothing was."""
        guessed = {header: why for header, why in self.left_off.items() if why}
        groups = []
        for why in dict.fromkeys(guessed.values()):
            headers = [f"'{header}'" for header in guessed if guessed[header] == why]
            more = f" and {len(headers) - 8} more" if len(headers) > 9 else ""
            groups.append(f"{', '.join(headers[:8] if more else headers)}{more} ({why})")
        remedy = f"{TO_PRINT_ONE} say --role {shell_word('show=' + next(iter(guessed), ''))}"
        return f"Left off the cards: {'; '.join(groups)}. {remedy}" if groups else ""


def columns_in_play(cards: CardList) -> ColumnRoles:
    """Hiding a column, or printing it with its label, does not change how the cards play."""
    return read_columns(replace(cards, printed={}), cards.headers)


def unplayed_names(lists: Sequence[CardList]) -> list[str]:
    """The names by which rules reach the columns that no list plays by."""
    played: set[str] = set()
    unplayed: set[str] = set()
    for cards in lists:
        headers = columns_in_play(cards).unplayed
        for name, header in column_names(cards.headers).items():
            (unplayed if header in headers else played).add(name)
    return sorted(unplayed - played)


def read_columns(
    cards: CardList, headers: Sequence[str], pictures: PictureFinder | None = None
) -> ColumnRoles:
    """`headers` may leave out translations. Without `pictures`, any word under `Art` is taken to name one."""
    title = cards.roles.get("title", _title_column(cards, headers))
    is_taken = "title" not in cards.roles and (title in cards.roles.values() or title in cards.printed)
    found = {**cards.roles, "title": "" if is_taken else title}
    unprinted = cards.count_column, _title_column(cards, headers)
    free = [header for header in headers if header not in (*found.values(), *unprinted)]
    columns = {header: _filled(cards, header) for header in free if header not in cards.printed}
    columns = {header: cells for header, cells in columns.items() if cells}
    left_off = {header: "" for header, is_printed in cards.printed.items() if not is_printed}

    # Briefs for the artist go first, so that a `Description` of the picture is never the card's text.
    left_off |= {header: _NOTES for header, cells in columns.items() if _are_art_briefs(cells)}
    columns = {header: cells for header, cells in columns.items() if header not in left_off}
    if cards.kind != "card" and "back" not in found and (backs := headers_named("back", list(columns))):
        found["back"], left_off[backs[0]] = backs[0], _ON_BACKS  # even figures, as on a coin
        del columns[backs[0]]
    for role in ROLES:
        if role not in found and (header := _column_for(role, columns, pictures)):
            found[role] = header
            if role == "colour" and not headers_named(ROLES[role], [header]):
                left_off[header] = "it gives their colour"
            elif role == "back":
                left_off[header] = _ON_BACKS
            del columns[header]
    faction = next(iter(headers_named(FACTIONS, [*columns, found.get("type", "")])), None)
    seen = [_whole(cards, header) for header in found.values() if header]
    for header, cells in columns.items():
        whole = _whole(cards, header)
        if why := _why_not_printed(header, cells, headers, found, pictures):
            left_off[header] = why
        elif whole in seen and len(set(cells)) > 2 and not _mostly(map(is_number, cells)):
            left_off[header] = "the same as another column"
        seen.append(whole)
    flavours = [found["flavour"]] if found.get("flavour") else []
    if flavours and "flavour" not in cards.roles:
        flavours += headers_named(ROLES["flavour"], [header for header in columns if header not in left_off])
    labelled = [h for h in headers if cards.printed.get(h, h in columns and h not in (*left_off, *flavours))]
    by_role = {role: header for role, header in found.items() if header}
    return ColumnRoles(cards, by_role, flavours, faction, labelled, left_off)


def _title_column(cards: CardList, headers: Sequence[str]) -> str:
    """The column of names, unless it only stands in for one and is plainly something else on a card."""
    name = cards.name_column or ""
    if name_rank(name) or cards.reading.name_column:
        return name
    stem = re.compile(r"(.+?)(?:[ _]?\d|[ _][a-fA-F])")  # `Option 1`, `player_b`
    stems = [found[1] for header in headers if (found := stem.fullmatch(header))]
    is_one_of_several = (own := stem.fullmatch(name)) and stems.count(own[1]) > 1 and own[1] != "Column"
    others = f"{ROLES['colour']} {ROLES['type']} {FACTIONS} answer solution"
    return "" if is_one_of_several or headers_named(others, [name]) else name


def _filled(cards: CardList, header: str) -> list[str]:
    cells = [cell for design in cards.designs if (cell := design.cells.get(header))]
    cells = [cell for cell in cells if not is_nothing(cell)] or cells
    return cells[:: len(cells) // _SAMPLE + 1]


def _whole(cards: CardList, header: str) -> list[str]:
    return [design.cells.get(header, "") for design in cards.designs[:_SAMPLE]]


def _mostly(answers: Iterable[object]) -> bool:
    answers = list(answers)
    return 2 * sum(map(bool, answers)) > len(answers)


def _without_language(header: str) -> str:
    """`text_en` and `fr_text` are both `text`."""
    said = words(header)
    return "_".join(word for word in said if word not in _LANGUAGES) if len(said) > 1 else header_key(header)


def _column_for(role: str, columns: Mapping[str, list[str]], pictures: PictureFinder | None) -> str | None:
    headers = list(columns)
    plain = {_without_language(header): header for header in reversed(headers)}
    named = headers_named(ROLES[role], headers) + [
        plain[key] for key in headers_named(ROLES[role], list(plain))
    ]
    if role == "cost":
        named += [header for header in headers if words(header)[-1:] == ("cost",)]
        # Where `number` repeats, it is a rank and no serial number.
        named += [h for h in headers_named("number", headers) if len(set(columns[h])) < len(columns[h])]
    elif role == "text" and not named:  # `description_template`, if no other column has sentences
        prose = [header for header in headers if _mostly(map(is_sentence, columns[header]))]
        named = prose if len(prose) == 1 and headers_named(ROLES[role], words(prose[0])) else []
    elif role == "type":
        named[:0] = [header for header in headers if words(header)[:2] == ("type", "line")]
    elif role == "back":
        named += [header for header in headers if "back" in words(header) and _are_files(columns[header])]
    elif role == "art":  # a column of pictures may have any name
        files = [header for header in headers if _are_files(columns[header])]
        named += [header for header in files if not _FRAME.intersection(words(header))]
        named += [header for header in headers if _mostly(map(is_emoji, columns[header]))]
    elif role == "colour":
        codes = [header for header in headers if _mostly(map(is_colour_code, columns[header]))]
        varied = [header for header in codes if len(set(columns[header])) > 1]
        named += [
            h for h in varied if set(words(h)) <= _FRAME | {"card", "faction", "colour", "color", "hex"}
        ]
    return next((header for header in named if _suits(role, columns[header], pictures)), None)


def _are_files(cells: Sequence[str]) -> bool:
    return any(is_file(cell) and not cell.lower().startswith("http") for cell in cells) or _mostly(
        is_file(cell.rpartition("/")[2]) for cell in cells
    )


def _are_art_briefs(cells: Sequence[str]) -> bool:
    """`Watercolour of a heron, plain background`: phrases between commas, with two words of the trade."""
    said = (re.findall(r"\w+", cell.lower()) if "," in cell else () for cell in cells)
    return _mostly(len(_ART_STYLE.intersection(each)) > 1 for each in said)


def is_emoji(cell: str) -> bool:
    return len(cell) < 8 and cell[0] >= "\u2600" and not any(map(str.isalnum, cell)) and tick(cell) is None


def _suits(role: str, cells: Sequence[str], pictures: PictureFinder | None) -> bool:
    """Whether the cells are fit for the role that their header suggests."""
    if role == "art":
        return _are_files(cells) or _mostly(
            is_path(cell)
            or is_emoji(cell)
            or (pictures.art(cell) or pictures.icon(cell) if pictures else not is_number(cell))
            for cell in cells[:50]
        )
    if role == "colour":
        return not _mostly(map(is_sentence, cells))
    if role == "back":
        is_figure = _mostly(is_number(cell) or tick(cell) is not None for cell in cells)
        return not is_figure and not _mostly(is_path(cell) and not is_file(cell) for cell in cells)
    if _mostly(map(is_machine_text, cells)):
        return False
    if role in ("cost", "code"):
        return all(len(cell) <= _LONGEST_COST for cell in cells) and not _are_slugs(cells)
    return not all(map(is_number, cells)) and not (role == "type" and any(len(cell) > 60 for cell in cells))


def _are_slugs(cells: Sequence[str]) -> bool:
    """`quick_jab`: names for a program."""
    slugs = [cell for cell in cells if re.fullmatch(r"[a-z][a-z\d]*(_[a-z\d]+)*", cell)]
    return len(slugs) == len(cells) and any("_" in cell for cell in slugs)


def _why_not_printed(
    header: str,
    cells: Sequence[str],
    headers: Sequence[str],
    found: Mapping[str, str],
    pictures: PictureFinder | None,
) -> str:
    said = set(words(header))
    is_prose = _mostly(map(is_sentence, cells))
    if _mostly(map(is_machine_text, cells)):
        return _CODES
    if said & _LANGUAGES and any(
        other != header
        and _without_language(other) == _without_language(header) != ""
        and (other in found.values() or headers.index(other) < headers.index(header))
        for other in headers
    ):
        return _TRANSLATION
    if _is_working(header, cells, found):
        return _NOTES
    if headers_named(ROLES["art"], [header]) and (
        header_key(header) not in _NOT_ALWAYS_ART or (is_prose and header_key(header) == "art")
    ):
        # A second column of icons is a figure of the card.
        return "" if pictures and _mostly(map(pictures.icon, cells[:50])) else _NO_PICTURES
    is_layout = (
        said & _LAYOUT
        or (said & _MEASURE and said & _ELEMENT)
        or (said & _FRAME and said <= _FRAME | {"card"})
    )
    if said <= {"lang", "language", "langue", "locale"} and set(cells) <= _LANGUAGES:
        return _CODES
    if is_layout and not is_prose:
        return _OTHER_LAYOUT
    is_reference = words(header)[-1:] == ("id",) or (words(header)[-1:] == ("key",) and _are_slugs(cells))
    if is_reference or (_are_slugs(cells) and _mostly("_" in cell for cell in cells)):
        return _CODES
    return ""


def _is_working(header: str, cells: Sequence[str], found: Mapping[str, str]) -> bool:
    """Remarks, briefs for the artist, estimates and marks of progress: the designer's, and no player's."""
    said = set(words(header))
    if said & _REMARKS and said <= _REMARKS | _WHOSE:
        return bool(found.get("text") or said & _WHOSE)
    if said & {"art", "image", "illustration", "artwork"} and said & _ART_BRIEF:
        return True
    if said in ({"description"}, {"prompt"}):  # of neither the rules nor the story, so of the picture
        return bool(found.get("text") and found.get("flavour"))
    if said & _ESTIMATE and said not in ({"est"}, {"balance"}):  # alone, these may be a year or money
        return _mostly(is_number(cell.removesuffix("%")) for cell in cells)
    is_switch = said <= _SWITCH | {"is", "to"} and all(tick(cell) is not None for cell in cells)
    return is_switch or (bool(said & {"status", "state"}) and _mostly(c.lower() in _PROGRESS for c in cells))
