"""Guessing what each column of a list is on a card, so that a look can print any list."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from designkit.faces.theme import Theme
from designkit.project import CardList
from designkit.project.numbers import is_number
from designkit.project.reader.guessing.cells import (
    is_colour_code,
    is_file,
    is_machine_text,
    is_path,
    is_sentence,
    tick,
)
from designkit.project.reader.guessing.header_names import name_rank, word_set, words
from designkit.project.roles import FACTIONS, HIDE, ROLES, SHOW, header_key, headers_named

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
_SWITCH = word_set("print printed enabled active include included done implemented ready tested approved")
_PROGRESS = word_set("draft wip done final todo ok approved testing tested ready cut new idea review")
_LANGUAGES = word_set("en es fr de it pt pl nl ru uk sv cs hu tr ja jp zh cn ko kr ar he br")


@dataclass(frozen=True)
class ColumnRoles:
    headers: Mapping[str, str]  # by role
    faction: (
        str | None
    )  # the column that sorts the cards into sides; it is also among `labelled`, or a role's
    labelled: Sequence[str]  # the other columns that are printed, each with its label
    left_off: Mapping[str, str]  # the columns that are not, and why

    def of_columns(self, cards: CardList) -> Iterator[tuple[str, str, str]]:
        """Each filled column with its role, or else `SHOW` or `HIDE`, and why it is left off."""
        roles = {header: role for role, header in self.headers.items()}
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
        remedy = f'To print one, say --role "show={next(iter(guessed), "")}".'
        return f"Left off the cards: {'; '.join(groups)}. {remedy}" if groups else ""


def guess_roles(cards: CardList, headers: Sequence[str], theme: Theme) -> ColumnRoles:
    """`headers` are the list's, less its translations. What the designer chose goes before any guess."""
    title = cards.roles.get("title", _title_column(cards, headers))
    is_taken = "title" not in cards.roles and (title in cards.roles.values() or title in cards.printed)
    found = {**cards.roles, "title": "" if is_taken else title}
    unprinted = cards.count_column, _title_column(cards, headers)
    free = [header for header in headers if header not in (*found.values(), *unprinted)]
    columns = {header: _filled(cards, header) for header in free if header not in cards.printed}
    columns = {header: cells for header, cells in columns.items() if cells}
    left_off = {header: "" for header, is_printed in cards.printed.items() if not is_printed}

    for role in ROLES:
        if role not in found and (header := _column_for(role, columns, theme)):
            found[role] = header
            if role == "colour" and not headers_named(ROLES[role], [header]):
                left_off[header] = "it gives their colour"
            elif role == "back":
                left_off[header] = "it is on their backs"
            del columns[header]
    faction = next(iter(headers_named(FACTIONS, [*columns, found.get("type", "")])), None)
    seen = [_whole(cards, header) for header in found.values() if header]
    for header, cells in columns.items():
        whole = _whole(cards, header)
        if why := _why_not_printed(header, cells, headers, found, theme):
            left_off[header] = why
        elif whole in seen and len(set(cells)) > 2 and not _mostly(map(is_number, cells)):
            left_off[header] = "the same as another column"
        seen.append(whole)
    labelled = [h for h in headers if cards.printed.get(h, h in columns and h not in left_off)]
    return ColumnRoles(
        {role: header for role, header in found.items() if header}, faction, labelled, left_off
    )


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


def _column_for(role: str, columns: Mapping[str, list[str]], theme: Theme) -> str | None:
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
    return next((header for header in named if _suits(role, header, columns[header], theme)), None)


def _are_files(cells: Sequence[str]) -> bool:
    return any(is_file(cell) and not cell.lower().startswith("http") for cell in cells) or _mostly(
        is_file(cell.rpartition("/")[2]) for cell in cells
    )


def is_emoji(cell: str) -> bool:
    return len(cell) < 8 and cell[0] >= "\u2600" and not any(map(str.isalnum, cell)) and tick(cell) is None


def _suits(role: str, header: str, cells: Sequence[str], theme: Theme) -> bool:
    """Whether the cells are fit for the role that their header suggests."""
    if role == "art":
        few = cells[:50]
        return _are_files(cells) or _mostly(
            is_path(cell) or is_emoji(cell) or theme.art(cell) or theme.icon(cell) for cell in few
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
    header: str, cells: Sequence[str], headers: Sequence[str], found: Mapping[str, str], theme: Theme
) -> str:
    said = set(words(header))
    is_prose = _mostly(map(is_sentence, cells))
    if _mostly(map(is_machine_text, cells)):
        return "files, addresses or codes"
    if said & _LANGUAGES and any(
        other != header
        and _without_language(other) == _without_language(header) != ""
        and (other in found.values() or headers.index(other) < headers.index(header))
        for other in headers
    ):
        return "another language"
    if said & _REMARKS and said <= _REMARKS | _WHOSE and (found.get("text") or said & _WHOSE):
        return "working notes"
    if said & {"art", "image", "illustration", "artwork"} and said & _ART_BRIEF:
        return "working notes"
    is_switch = said <= _SWITCH | {"is", "to"} and all(tick(cell) is not None for cell in cells)
    if is_switch or (said & {"status", "state"} and _mostly(cell.lower() in _PROGRESS for cell in cells)):
        return "working notes"
    if headers_named(ROLES["art"], [header]) and (
        header_key(header) not in _NOT_ALWAYS_ART or (is_prose and header_key(header) == "art")
    ):
        # A second column of icons is a figure of the card.
        return "" if _mostly(map(theme.icon, cells[:50])) else "no pictures that are here"
    is_layout = (
        said & _LAYOUT
        or (said & _MEASURE and said & _ELEMENT)
        or (said & _FRAME and said <= _FRAME | {"card"})
    )
    if said <= {"lang", "language", "langue", "locale"} and set(cells) <= _LANGUAGES:
        return "files, addresses or codes"
    if is_layout and not is_prose:
        return "another tool's layout"
    is_reference = words(header)[-1:] == ("id",) or (words(header)[-1:] == ("key",) and _are_slugs(cells))
    if is_reference or (_are_slugs(cells) and _mostly("_" in cell for cell in cells)):
        return "files, addresses or codes"
    return ""
