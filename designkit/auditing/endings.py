"""How the games ended: who won, and what decided a tie."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from designkit.auditing.seen import Seen, SeenEnding
from designkit.auditing.wording import DeedLine, listed, times
from designkit.engine import Match, Pile, Player
from designkit.engine.match import UNFINISHED

NAMED = "the rules name the winner"
LAST_LEFT = "the last player left wins"
FEWEST_VALUES = 3  # of a later part of the score, before it is taken for a figure that equals it


def note_ending(match: Match, seen: Seen) -> None:
    seen.endings.append(_ending(match))
    for player, score in zip(match.players, match.scores, strict=False):
        for at, part in enumerate(score[1:] if isinstance(score, tuple | list) else ()):
            names, values = seen.tie_breaks.get(at, (_equal_to(part, player), set()))
            seen.tie_breaks[at] = names & _equal_to(part, player), values | {repr(part)}


def _ending(match: Match) -> SeenEnding:
    won = [player.seat for player in match.winners]
    standing = [seat for seat in range(1, len(match.players) + 1) if not match.eliminated >> (seat - 1) & 1]
    scores = {seat: score for seat, score in enumerate(match.scores, 1) if seat in standing}
    if not won or len(match.players) == 1:
        return SeenEnding(match.reason, "you win" if won else "nobody wins")
    if won == standing and len(won) == 1:
        return SeenEnding(match.reason, LAST_LEFT)
    with suppress(TypeError, ValueError):
        for words, pick in (("the highest score wins", max), ("the lowest score wins", min)):
            level = [seat for seat, score in scores.items() if score == pick(scores.values())]
            if set(won) <= set(level):
                tie = (
                    "they all won"
                    if won == level
                    else "the first seat won"
                    if won == level[:1]
                    else "one won"
                )
                return SeenEnding(match.reason, words, tie * (len(level) > 1), len(level) < len(scores))
    return SeenEnding(match.reason, "everybody wins" if len(won) == len(match.players) else NAMED)


def _equal_to(part: object, player: Player) -> set[str]:
    """What this part of a score may be, in words."""
    found = set()
    for name, value in vars(player).items():
        if name[0] != "_" and isinstance(value, int | float | list):
            amount, words = len(value) if isinstance(value, list) else value, name.replace("_", " ")
            ways = ("the most", "the fewest") if isinstance(value, list) else ("the highest", "the lowest")
            words = f"cards in their {words}" if isinstance(value, Pile) else words
            found |= {
                f"{way} {words}" for way, sign in zip(ways, (1, -1), strict=True) if sign * amount == part
            }
    return found


def ending_lines(seen: Seen) -> Iterator[DeedLine]:
    for reason, count in Counter(each.reason for each in seen.endings).most_common():
        who = _who([each for each in seen.endings if each.reason == reason])
        text = "stopped at the limit of turns" if reason == UNFINISHED else f"“{reason}”: {who}"
        yield DeedLine(text, count / len(seen.endings))


def _who(endings: list[SeenEnding]) -> str:
    """Where every score is the same, a game tells nothing of which score wins."""
    if all(each.tie == "they all won" and not each.scores_differ for each in endings):
        return "everybody wins"
    ways = {each.who for each in endings if each.scores_differ or not each.tie}
    ways = ways - {LAST_LEFT} or ways  # one player alone has the best score too
    return ways.pop() if len(ways) == 1 else NAMED


def tie_lines(seen: Seen) -> Iterator[str]:
    scored = {
        reason
        for reason in {each.reason for each in seen.endings} - {UNFINISHED}
        if "score" in _who([each for each in seen.endings if each.reason == reason])
    }
    if not scored:
        return
    breaks = [
        listed(sorted(names), link="or")
        if names and len(values) >= FEWEST_VALUES
        else "a figure that the rules work out"
        for names, values in seen.tie_breaks.values()
    ]
    if breaks:
        yield f"Equal scores are decided by {', and then by '.join(breaks)}."
    ties = Counter(each.tie for each in seen.endings if each.tie and each.reason in scored)
    for how, count in ties.most_common():
        yield f"In {times(count, 'game')} the best players were level{' even so' * bool(breaks)}, and {how}."
    if not ties and not breaks:
        yield "None of them was a tie, so ask what the rules do with one."
