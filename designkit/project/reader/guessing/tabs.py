"""Which sheets of a workbook hold cards, and which hold summaries, notes or old copies."""

from collections.abc import Sequence

from designkit.project.model import CardList, column_key
from designkit.project.reader.guessing.cells import is_sentence
from designkit.project.reader.guessing.header_names import (
    count_rank,
    is_figure_header,
    name_rank,
    word_set,
    words,
)

_NOTES_TAB = word_set("""
    notes todo changelog changes log history readme instructions glossary keywords legend credits
    playtest playtests playtesters playtesting feedback ideas brainstorm settings config lookup lookups
    validation dropdowns faq budget notizen notas notatki заметки
""")
_SUMMARY_TAB = word_set("""
    summary stats statistics totals overview analysis balance balancing distribution pivot dashboard
    calculations math maths curve übersicht statistik resumen résumé podsumowanie итоги 统计
""")
_OLD_TAB = word_set("old backup copy archive archived cut unused removed deprecated rejected alt kopie copie")
_SUM_HEADER = word_set("""
    total totals sum average avg mean median min max percent percentage ratio share stdev summe gesamt
    durchschnitt moyenne promedio średnia
""")
_NOTES_HEADER = word_set("""
    date version todo task done change changes changelog tester testers email feedback keyword term
    definition meaning setting variable parameter winner
""")


def other_sheets(lists: Sequence[CardList]) -> dict[str, str]:
    """The ids of the sheets that hold no cards, each with what it seems to be. At least one sheet stays."""
    reasons = {cards.id: why for cards in lists if (why := _what_else(cards, lists))}
    if len(reasons) == len(lists):
        reasons = {}
    rest = [cards for cards in lists if cards.id not in reasons]
    sure = [cards for cards in rest if name_rank(cards.name_column or "")]
    sure = sure or [cards for cards in rest if count_rank(cards.count_column or "")] or rest
    unlike = (cards for cards in rest if cards not in sure and not _is_alike(cards, sure[0]))
    return reasons | {cards.id: "no column of names" for cards in unlike if not _is_table_of_cards(cards)}


def doubts(lists: Sequence[CardList]) -> list[str]:
    """Warnings about sheets that were read as cards on little evidence."""
    found = []
    for index, cards in enumerate(lists):
        others = ",".join(other.id for other in lists if other is not cards)
        remedy = f'If it is not part of the deck, say --sheet "{others}".'
        if original := next((other for other in lists[:index] if _repeats(cards, other)), None):
            found.append(f"{cards.origin.place()}: It repeats the cards of '{original.id}'. {remedy}")
        elif not name_rank(cards.name_column or "") and index and not _is_alike(cards, lists[0]):
            found.append(f"{cards.origin.place()}: This sheet was read as cards too. {remedy}")
    return found


def _what_else(cards: CardList, lists: Sequence[CardList]) -> str:
    others = [other for other in lists if other is not cards]
    tab = set(words(cards.id))
    if tab & _OLD_TAB and any(_shared(cards, other) >= 2 for other in others):
        return "an old copy"
    if any(_shared(cards, other) >= 3 for other in others if not set(words(other.id)) & _SUMMARY_TAB):
        return ""
    notes = sum(bool(_NOTES_HEADER.intersection(words(header))) for header in cards.headers)
    if (tab and tab <= _NOTES_TAB | {"to", "do"} and not cards.count_column) or notes * 2 >= len(
        cards.headers
    ):
        return "notes"
    if _has_sentences(cards):
        return ""
    sums = sum("%" in header or bool(_SUM_HEADER.intersection(words(header))) for header in cards.headers)
    is_summary = tab & _SUMMARY_TAB or sums * 2 >= len(cards.headers)
    return "a summary" if is_summary or any(_counts_kinds_of(cards, other) for other in others) else ""


def _shared(cards: CardList, other: CardList) -> int:
    return len(set(map(column_key, cards.headers)).intersection(map(column_key, other.headers)))


def _names(cards: CardList) -> set[str]:
    return {design.name.casefold() for design in cards.designs}


def _repeats(cards: CardList, other: CardList) -> bool:
    names = _names(cards)
    return bool(cards.name_column) and len(names & _names(other)) > max(2, 0.8 * len(names))


def _has_sentences(cards: CardList) -> bool:
    """Whether some column beside the names is mostly sentences."""
    designs = cards.designs[:200]
    return any(
        sum(is_sentence(design.cells[header]) for design in designs) * 2 > len(designs)
        for header in cards.headers
        if header != cards.name_column
    )


def _counts_kinds_of(cards: CardList, other: CardList) -> bool:
    """Its rows are the types or factions of another sheet, and all beside them is numbers."""
    designs = cards.designs[:200]
    headers = [header for header in cards.headers if header != cards.name_column]
    if any(isinstance(design.values[header], str) for design in designs for header in headers):
        return False
    if sum(map(is_figure_header, headers)) * 2 > len(headers):  # a card for each faction, with its figures
        return False
    names = _names(cards)
    kinds = ({design.cells[header].casefold() for design in other.designs} for header in other.headers)
    return any(len(each) < len(other.designs) and len(names & each) * 2 > len(names) for each in kinds)


def _is_alike(cards: CardList, usual: CardList) -> bool:
    has_words = any(isinstance(value, str) for value in list(cards.designs[0].values.values())[1:3])
    return _shared(cards, usual) >= 3 or (bool(cards.count_column) and len(cards.headers) > 2 and has_words)


def _is_table_of_cards(cards: CardList) -> bool:
    """Whatever its headers: each row has a name of its own, and rules or a card's figures."""
    is_named = bool(cards.name_column) and len(_names(cards)) > max(1, 0.7 * len(cards.designs))
    return is_named and (_has_sentences(cards) or any(map(is_figure_header, cards.headers)))
