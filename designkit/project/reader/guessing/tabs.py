"""Which sheets of a workbook surely hold cards, and which surely hold none. The designer judges the rest."""

from collections.abc import Sequence

from designkit.project.model import CardList, column_key
from designkit.project.reader.guessing.cells import is_sentence
from designkit.project.reader.guessing.header_names import name_rank, word_set, words

_NOTES_TAB = word_set("""
    notes todo changelog changes log history readme instructions glossary keywords legend credits
    playtest playtests playtesters playtesting feedback ideas brainstorm settings config lookup lookups
    validation dropdowns faq budget notizen notas notatki заметки read me to do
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
    return reasons if len(reasons) < len(lists) else {}


def is_like_deck(cards: CardList) -> bool:
    return bool(name_rank(cards.name_column or "") or cards.count_column or _has_sentences(cards))


def sure_sheets(lists: Sequence[CardList]) -> list[CardList]:
    """The sheet that is most like a deck, any with names, counts and more, and those that are like them."""

    def signs(cards: CardList) -> tuple[int, int]:
        found = name_rank(cards.name_column or ""), cards.count_column, _has_sentences(cards)
        return sum(map(bool, found)), len(cards.designs) * len(cards.headers)

    sure = [max(lists, key=signs)]
    for known in sure:  # which grows
        for cards in (cards for cards in lists if cards not in sure):
            shared, width = _shared(cards, known), len(cards.headers)
            is_alike = shared == width == len(known.headers) or shared > max(2, width / 2)
            is_counted = name_rank(cards.name_column or "") and cards.count_column and width > 2
            if (is_alike or is_counted) and not any(_repeats(cards, each) for each in sure):
                sure.append(cards)
    return [cards for cards in lists if cards in sure]


def _what_else(cards: CardList, lists: Sequence[CardList]) -> str:
    others = [other for other in lists if other is not cards]
    tab = set(words(cards.id))
    if tab & _OLD_TAB and any(_shared(cards, other) >= 2 for other in others):
        return "an old copy"
    if any(_shared(cards, other) >= 3 for other in others if not set(words(other.id)) & _SUMMARY_TAB):
        return ""
    notes = sum(bool(_NOTES_HEADER.intersection(words(header))) for header in cards.headers)
    if (tab and tab <= _NOTES_TAB and not cards.count_column) or notes * 2 >= len(cards.headers):
        return "notes"
    if _has_sentences(cards):
        return ""
    sums = sum("%" in header or bool(_SUM_HEADER.intersection(words(header))) for header in cards.headers)
    return "a summary" if tab & _SUMMARY_TAB or sums * 2 >= len(cards.headers) else ""


def _shared(cards: CardList, other: CardList) -> int:
    return len(set(map(column_key, cards.headers)).intersection(map(column_key, other.headers)))


def _repeats(cards: CardList, other: CardList) -> bool:
    """Its rows are the other sheet's cards, types or columns, as in a copy or a look-up table."""
    names = {design.name.casefold() for design in cards.designs}
    cells = {cell.casefold() for design in other.designs for cell in design.cells.values()}
    known = cells.union(map(str.casefold, other.headers))
    return bool(cards.name_column) and len(names & known) > 0.8 * len(names)


def _has_sentences(cards: CardList) -> bool:
    """Whether some column beside the names is mostly sentences."""
    designs = cards.designs[:200]
    return any(
        sum(is_sentence(design.cells[header]) for design in designs) * 2 > len(designs)
        for header in cards.headers
        if header != cards.name_column
    )
