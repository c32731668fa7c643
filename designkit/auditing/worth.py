"""What a card adds to the final score, and whether that is what its text says."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from designkit.auditing.claims import stems
from designkit.auditing.looking import situation
from designkit.auditing.printed import PrintedCard
from designkit.auditing.seen import Seen, Worth
from designkit.auditing.wording import listed
from designkit.engine import Match, Pile, design_index
from designkit.engine.visible_scores import visible_scores

FEWEST_ALIKE = 5  # holdings, before their worth counts as wrong
MOST_HOLDINGS, PLAIN_HOLDINGS = 200, 20  # of a card that speaks of points, and of another
_POINTS = r"(?:victory )?(?:points?|vps?)\b"
_SCORING = re.compile(rf"\b({_POINTS}|scores?\b|worth\b)")
_SERIES = re.compile(rf"(\d+(?:/\d+){{2,}}) {_POINTS}(?: for (\d+(?:/\d+)+))?")
_SET = re.compile(r"\b(?:(?:each|every|per|a) pair|(?:set of|each|every|per) (\d+))\b(?: of)? ?(\w*)")
_RATE = re.compile(
    rf"(\d+) {_POINTS} (?:for each|for every|per) (different |unique |)(\w+)( card)?"
    r"( you (have|own)| in your \w+)?\.?$"
)
_INSTEAD = re.compile(rf"^worth (\d+) {_POINTS} (?:instead )?if\b")
_AMOUNT = re.compile(rf"(\d+) {_POINTS}")
_POINT_COLUMNS = stems("point vp score value")


def note_worths(match: Match, printed: Sequence[PrintedCard], seen: Seen) -> None:
    """After a game, each player is scored again without their copies of each card that may have points."""
    scoring = {
        design
        for design, card in enumerate(printed)
        if not card.is_trusted
        and (card.cells or not card.text or _SCORING.search(card.text.lower()))
        and len(seen.cards[design].worths)
        < (MOST_HOLDINGS if _SCORING.search(card.text.lower()) else PLAIN_HOLDINGS)
    }
    for player, score in zip(match.players, visible_scores(match, None), strict=True):
        for name, pile in list(vars(player).items()):
            if not isinstance(pile, Pile) or score is None:
                continue
            cards = list(pile)
            designs = tuple(map(design_index, cards))
            for design in scoring.intersection(designs):
                list.__setitem__(pile, slice(None), [card for card in cards if design_index(card) != design])
                without = visible_scores(match, None)[player.seat - 1]
                list.__setitem__(pile, slice(None), cards)
                if without is not None:
                    moment = situation(match, player.seat, cards[designs.index(design)])
                    worth = Worth(name, designs.count(design), score - without, designs, moment)
                    seen.cards[design].worths.append(worth)


def counted(worths: Sequence[Worth]) -> list[Worth]:
    """Those in the piles where it ever counts."""
    piles = {worth.pile for worth in worths if worth.points}
    return [worth for worth in worths if worth.pile in piles]


def wrong_worth(design: int, printed: Sequence[PrintedCard], worths: Sequence[Worth]) -> str:
    """Other cards may add to its worth, so it is wrong only where it was never right."""
    card = printed[design]
    base = next((value for column, value in card.numbers.items() if stems(column) & _POINT_COLUMNS), 0)
    if found := _INSTEAD.search(card.text.lower()):
        each, promised = Counter(worth.points / worth.copies for worth in worths), int(found[1])
        is_added = base and each[promised + base] >= max(FEWEST_ALIKE, 3 * each[promised])
        return f"it was worth {promised + base:g}: that came on top of its own {base:g}" if is_added else ""
    alike: defaultdict[object, list[tuple[Worth, float]]] = defaultdict(list)
    for worth in worths:
        if promise := _promised(card, worth, printed):
            alike[promise[0]].append((worth, promise[1]))
    for group in alike.values():
        is_kept = any(worth.points in (due, due + base * worth.copies) for worth, due in group)
        if len(group) >= FEWEST_ALIKE and not is_kept:
            worth, due = min(group, key=lambda each: abs(each[0].points - each[1]))
            pile = listed([f"{n} {printed[at].name}" for at, n in Counter(worth.beside).items()], 8)
            how = f"{copies(worth.copies)} scored {worth.points:g}, and not {due:g}"
            return f"{how}, for a player with {pile}"
    return ""


def _promised(card: PrintedCard, worth: Worth, printed: Sequence[PrintedCard]) -> tuple[object, float] | None:
    """Which case this holding is, and the points that are due. Only one plain sentence is trusted."""
    text = card.text.lower()
    if re.search(r"[.;]\s+\w|\b(if|unless|but|or|most|other)\b", text):
        return None
    if found := _SERIES.search(text):
        points = list(map(int, found[1].split("/")))
        counts = map(int, found[2].split("/")) if found[2] else range(1, len(points) + 1)
        due = dict(zip(counts, points, strict=False)).get(worth.copies)
        is_own = "for" not in stems(text) or stems(card.name) <= stems(text)
        return (worth.copies, due) if due is not None and is_own else None
    if (found := _SET.search(text)) and len(amounts := _AMOUNT.findall(text)) == 1:
        size = int(found[1] or 2)
        is_own = size > 0 and stems(found[2]) <= stems(f"{card.name} is scores")
        return (worth.copies, int(amounts[0]) * (worth.copies // size)) if is_own else None
    if found := _RATE.search(text):
        meant = {
            at for at, each in enumerate(printed) if stems(found[3]) in (stems(each.kind), stems(each.name))
        }
        cards = [at for at in worth.beside if at in meant]
        if cards and card.first not in meant:
            count = len(set(cards) if found[2] else cards)
            return len(set(cards)) < len(cards), int(found[1]) * count * worth.copies
    return None


def copies(count: int) -> str:
    return "1 copy" if count == 1 else f"{count} copies"
