"""What each of a card's cells does for the rules, whether or not it has text."""

from collections.abc import Collection, Iterator, Sequence

from designkit.auditing.accounts import Remark, distinct
from designkit.auditing.claims import stems
from designkit.auditing.conduct import Conduct
from designkit.auditing.deeds import Deed
from designkit.auditing.explaining import FEW_MOMENTS, span
from designkit.auditing.problems import RulesProblem
from designkit.auditing.wording import DeedLine, DeedWording, listed

FEWEST_MET = 10  # times that a card was chosen or scored
FEWEST_CHOSEN = 3  # where other cards show that the number should be read


def number_lines(card: Conduct, cards: Sequence[Conduct], wording: DeedWording) -> Iterator[DeedLine]:
    """What the last point of each number changed, if that was always the same."""
    for column in card.printed.cells:
        probes = _changes(card, column)
        mates = (each for each in cards if each.printed.kind == card.printed.kind)
        unsure = _for_either_side([probe for each in mates for probe in _changes(each, column)])
        tried, probes = len(probes), [[d for d in each if d.thing not in unsure] for each in probes if each]
        if len(probes) >= max(2, min(tried, FEWEST_CHOSEN)) and (
            always := [line.what for line in wording.lines(probes) if line.share == 1]
        ):
            basis = f"going by only {len(probes)} cases" * (len(probes) < FEW_MOMENTS)
            yield DeedLine(f"{column}: {'; '.join(always[:2])}", 1, basis)


def _changes(card: Conduct, column: str) -> list[list[Deed]]:
    return [
        [deed for deed in distinct(probe.deeds) if deed.kind in ("figure", "pile", "score")]
        for probe in card.seen.cell_probes
        if probe.column == column
    ]


def _for_either_side(probes: Sequence[Sequence[Deed]]) -> set[str]:
    """What is now yours and now a rival's, as a trick is. One card's few cases may agree by luck."""
    own, theirs = (
        {(d.thing, d.amount) for each in probes if len(each) == 1 for d in each if bool(d.who) == is_rival}
        for is_rival in (False, True)
    )
    return {thing for thing, _ in own & theirs}


def cell_notes(card: Conduct, cards: Sequence[Conduct], words: Collection[str]) -> Iterator[Remark]:
    """`words` are those that the rules spell out."""
    for column, value in card.printed.cells.items():
        if value and _was_met(card) and column not in card.seen.read:
            yield Remark("note", f"The rules never read its {column}, {span(value, value)}.")
    for column, group in card.printed.groups.items():
        known = {each.printed.groups.get(column, "") for each in cards if each.printed.count}
        known = {each for each in known if any(stems(word) and stems(word) <= stems(each) for word in words)}
        if known and group and group not in known and not card.printed.text:
            text = f"No rule asks for its {column}, “{group}”, though they ask for “{min(known)}”."
            yield Remark("note", text)


def unread_numbers(cards: Sequence[Conduct], figures: Collection[str]) -> Iterator[RulesProblem]:
    """A card with text or code of its own may have its number there. A whole column may be only for print."""
    for column in dict.fromkeys(column for card in cards for column in card.printed.cells):
        having = {at: c for at, c in enumerate(cards) if c.printed.cells.get(column) and _was_met(c)}
        readers = [card for card in having.values() if column in card.seen.read]
        read, shared = len(readers), set.intersection(*map(_whereabouts, readers)) if readers else set()
        is_figure = any(stems(column) == stems(figure) for figure in figures)
        unread = [
            at
            for at, card in having.items()
            if column not in card.seen.read and not (card.printed.text or card.seen.runs)
            if shared <= _whereabouts(card)
            and card.seen.chosen.total() >= (FEWEST_CHOSEN if read else FEWEST_MET)
        ]
        if unread and (read >= len(having) - read if read else is_figure):
            names = [cards[at].printed.name for at in unread]
            text = f"The rules never read the {column} of {listed(names, 12)}"
            text += ", though they read that of other cards." if read else "."
            remedy = "If that number should count, check the card’s other cells, or have the rules use it."
            yield RulesProblem("no-effect", names[0], text, remedy, tuple(unread))


def _whereabouts(card: Conduct) -> set[object]:
    """Where it was chosen, and where it lay at the end. A number may be read in only one of those."""
    return {*card.seen.chosen, *(worth.pile for worth in card.seen.worths)}


def _was_met(card: Conduct) -> bool:
    return card.seen.chosen.total() + len(card.seen.worths) + card.seen.runs >= FEWEST_MET
