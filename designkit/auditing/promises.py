"""Promises that name no amount: whose cards, which way, who picks, and for how long."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from designkit.auditing.claims import stems
from designkit.auditing.conduct import Conduct
from designkit.auditing.deeds import YOU, Deed
from designkit.auditing.problems import FEWEST_PLAYS, FEWEST_SEEN
from designkit.auditing.seen import Play

_THEIRS = re.compile(r"\b(enemy|enemies|opposing|opponent|rival)s?\b")
_MINE = re.compile(r"\b(friendly|allied|your)\b")
_ANYBODY = re.compile(r"\b(you|yours|any|another|target|fights?|swap|exchange|attacks)\b")
_OTHERS = re.compile(r"\b(all|each|every) other\b")
_TO_OWNER = re.compile(r"^(?!.*\b(steal|take|your)\b).*\bowner's hand")
_TO_YOURS = re.compile(r"\b(to|into|in|onto|on) yours\b")
_SWAP = re.compile(r"\b(swap|exchange|trade|switch) (your )?hands?\b")
_AT_RANDOM = re.compile(r"\bat random\b|\brandom(ly)?\b")
_THEY_CHOOSE = re.compile(
    r"\btheir (own )?choice\b|\b(opponent|rival|other player|another player|they) (must )?chooses?\b"
)
_SEVERAL = re.compile(r"[.;]\s+\w|\b(if|unless|may|then|and)\b(?! discard)")
_LATER = re.compile(r"(at the (start|beginning) of|whenever|when this (\w+ )?(dies|is destroyed))\b[^.]*\.?")
_YOU_WIN = re.compile(r"\byou win( the game)?[.!]?$")


def broken_promises(card: Conduct) -> Iterator[str]:
    """Each ends the sentence "It says so, but…"."""
    text, plays = card.printed.text.lower().replace("’", "'"), card.acting
    if len(plays) >= FEWEST_PLAYS:
        yield from _wrong_side(text, plays)
        yield from _wrong_way(text, plays)
        yield from _wrong_chooser(text, plays)
        if _LATER.fullmatch(text) and not card.telling and all(_is_at_once(text, play) for play in plays):
            yield "it did that at once when it was played, and never later"
    winners = Counter(deed.value for play in plays for deed in play.own if deed.kind == "end")
    if _YOU_WIN.search(text) and winners.total() >= FEWEST_SEEN and not winners["you win"]:
        yield "its player never won when it ended the game"
    endings = Counter(play.wore_off for play in plays)
    if endings[False] >= FEWEST_SEEN and not endings[True]:
        yield "that never wore off"


def _is_at_once(text: str, play: Play) -> bool:
    deeds = [deed for deed in play.own if deed.is_effect and not deed.on]
    is_named = all(d.thing == "deck" or (d.kind == "figure" and stems(d.thing) <= stems(text)) for d in deeds)
    is_played = play.occasion and play.answers is None and play.journey and play.journey.thing == "hand"
    return bool(deeds and is_named and is_played)


def _wrong_side(text: str, plays: Sequence[Play]) -> Iterator[str]:
    """What it does to the cards that it names, it does to others too."""
    done = [{_on_whom(deed) for deed in play.own if deed.kind == "figure" and deed.on} for play in plays]
    counts = Counter(each for its in done for each in its)
    is_theirs, is_mine = bool(_THEIRS.search(text)), bool(_MINE.search(text))
    for (whom, what), count in counts.items():
        if whom == "itself" and _OTHERS.search(text) and counts["a rival", what] and count == len(plays):
            yield "it reached itself too"
        if count < FEWEST_SEEN or is_theirs == is_mine or _ANYBODY.search(text):
            continue
        if whom == "you" and is_theirs:
            yield f"it reached its own player’s cards in {count} of {len(plays)} plays"
        if whom == "a rival" and "friendly" in text and not re.search(r"[.,;]\s+\w|\band\b|\bdeal", text):
            yield f"it reached a rival’s cards in {count} of {len(plays)} plays"


def _on_whom(deed: Deed) -> tuple[str, tuple[str, bool]]:
    holder = "nobody" if deed.who is None else "you" if deed.who == YOU else "a rival"
    return "itself" if deed.on == "this card" else holder, (deed.thing, deed.amount > 0)


def _wrong_way(text: str, plays: Sequence[Play]) -> Iterator[str]:
    moves = [[deed for deed in play.own if deed.kind == "move" and not deed.on] for play in plays]
    taken = [deed for each in moves for deed in each if deed.who and deed.to_who == YOU]
    given = [deed for each in moves for deed in each if deed.who == YOU and deed.to_who]
    if _TO_OWNER.search(text) and sum(deed.to_thing == "hand" for deed in taken) >= FEWEST_SEEN:
        yield "a rival’s card went to the hand of whoever played it"
    if _TO_YOURS.search(text) and len(taken) >= FEWEST_SEEN and all(d.thing != d.to_thing for d in taken):
        yield f"cards went from a rival’s {taken[0].thing} to its player’s {taken[0].to_thing}"
    if _SWAP.search(text) and len(taken + given) >= FEWEST_PLAYS:
        returns = [_came_back(each) for each in moves if any(deed in given for deed in each)]
        if not (taken and given) or (len(returns) >= FEWEST_PLAYS and all(returns)):
            yield "one player always ended with both hands"


def _came_back(moves: Sequence[Deed]) -> bool:
    out, back = (
        Counter(c for d in moves if (d.who == YOU) == mine for c in d.cards) for mine in (True, False)
    )
    return out <= back if moves[0].who == YOU else back <= out


def _wrong_chooser(text: str, plays: Sequence[Play]) -> Iterator[str]:
    """Who picks the card: chance, a rival or its player."""
    deeds = [deed for play in plays for deed in (*play.own, *play.rest)]
    asked = [deed.who for deed in deeds if deed.kind == "ask"]
    is_left_to_chance = any(deed.kind in ("chance", "shuffle") for deed in deeds)
    theirs = [deed for deed in deeds if deed.kind == "move" and deed.who]
    if _SEVERAL.search(text):
        return
    if _AT_RANDOM.search(text):
        from_hand = sum(d.kind == "move" and d.thing == "hand" and not d.on for p in plays for d in p.own)
        if from_hand >= FEWEST_PLAYS and not is_left_to_chance:
            yield "chance never decided which card"
    elif _THEY_CHOOSE.search(text) and len(theirs) >= FEWEST_PLAYS and not any(asked):
        yield "the rival was never asked"
