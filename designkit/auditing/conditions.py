"""The conditions and rates that a card prints, against the moments at which it worked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from designkit.auditing.accounts import PLACING, Account, Accounts, Remark
from designkit.auditing.claims import CONDITIONAL, RATE, is_conditional, stems
from designkit.auditing.deeds import YOU, Deed
from designkit.auditing.evidence import picks
from designkit.auditing.explaining import holds, mask, span
from designkit.auditing.facts import AMONG_RIVALS, Fact
from designkit.auditing.reach import rivals_rule
from designkit.kits.phrases.words import is_plural

FEWEST_ALIKE = 12  # moments, before it is told that they were all alike
FEWEST_BEYOND = 5  # moments on one side of a line
_BOUNDS = {  # each with whether it is a floor, and what to add to its number for the cut
    r"(\d+) (?:\w+ )?or (?:less|fewer|lower|under)\b|(?:at most|no more than) (\d+)": (False, 0),
    r"(\d+) (?:\w+ )?or (?:more|higher|greater|over)\b|at least (\d+)|(\d+)\+(?!\d)": (True, -1),
    r"(?:(?:less|fewer|lower) than|below|under) (\d+)": (False, -1),
    r"(?<!no )(?:(?:more|higher|greater) than|above|over) (\d+)": (True, 0),
}
_EXTREME = re.compile(r"(?i)\b(?:with|has|have) the (least|fewest|lowest|most|highest)\b")
_NEIGHBOUR = re.compile(r"(?i)\b(?:(?:on|to) your (?:left|right)|(?:left|right)(?:-hand)? neighbou?r)\b")
_ENDS = {
    "lowest": re.compile(r"(?i)\b(cheapest|weakest|smallest|lowest|least \w+)\b"),
    "highest": re.compile(r"(?i)\b(dearest|costliest|strongest|biggest|largest|highest|most \w+)\b"),
}
_ONLY_IF = re.compile(r"(?i)\b(play|cast|use)( this| it| this card)? only (if|when|after)\b")
_OTHERWISE = re.compile(
    r"(?i)[.;]\s+\w|\b(unless|instead|otherwise|not|cannot|\w+n't|and|then|but|more)\b(?<!or more)"
)
_OTHER = re.compile(r"(?i)\bother \w+")
_MAY = re.compile(r"(?i)\bmay (?!play|cast|use|not|only|be|buy)\w+")
_AGAIN = re.compile(r"(?i)\bplay (another|an? (extra|additional)) \w+")
_THEIRS = re.compile(r"(?i)\b(opponent|rival|foe)s?( has| have| is at|['’]s? \w+ (is|are)) $")
_WHOEVER = re.compile(
    r"(?i)\b(?:(opponent|rival|foe|other player)|player|(?:any|every)(?:one|body))s?"
    r" (with|who|that|ha(s|ve)|at)\b[^.,;:]*$"
)
_VAGUE = stems("card discard it this you your the of in a turn player play")


class Bound(NamedTuple):
    words: str
    near: frozenset[str]
    is_floor: bool
    cut: int
    before: str  # the text up to it


def remarks(card: Accounts) -> Iterator[Remark]:
    text = card.card.printed.text
    if card.card.printed.is_trusted:
        return
    for bound in _bounds(text):
        yield from _line_drawn(card, bound)
        yield from _beyond(card, bound)
    yield from _wrong_extreme(card)
    yield from _wrong_neighbour(card)
    yield from _picked(card)
    yield from _for_itself(card)
    yield from _other_sort(card)
    yield from _no_choice(card)
    for pattern in () if only_gates(card) else (CONDITIONAL, RATE):
        if found := pattern.search(text):
            yield from _all_alike(card, found[0].strip(), pattern is RATE)


def only_gates(card: Accounts) -> bool:
    """All that its text says is when it may be played, and it was seen to be withheld."""
    text = card.card.printed.text
    return bool(_ONLY_IF.match(text)) and not re.search(r"[.;:]\s+\w", text) and card.is_withheld


def _bounds(text: str) -> Iterator[Bound]:
    for pattern, (is_floor, shift) in _BOUNDS.items():
        for found in re.finditer(pattern, text, re.IGNORECASE):
            near = [*text[: found.start()].split()[-3:], found[0], *text[found.end() :].split()[:2]]
            cut, before = int(found[found.lastindex or 1]) + shift, text[: found.start()]
            yield Bound(found[0], stems(" ".join(near)), is_floor, cut, before)


def _line_drawn(card: Accounts, bound: Bound) -> Iterator[Remark]:
    """Many rules ask whether anything is left, and a count may or may not include the card itself."""
    printed, cuts = card.card.printed, card.card.seen.cuts
    if bound.cut in cuts:
        yield Remark("note", f"For “{bound.words}”, {_line(bound.cut)}.")
        return
    for cut in cuts.keys() - {other.cut for other in _bounds(printed.text)}:
        is_named = bool(stems(cuts[cut]) & bound.near - _VAGUE)
        if cut > 0 and (is_named or abs(cut - bound.cut) == 1):
            is_clear = "hand" not in cuts[cut] and not _OTHER.search(printed.text)
            is_sure = is_clear and (is_named or (printed.is_read and len(cuts) <= 2))
            yield _differs(bound.words, _line(cut), is_sure)


def _line(cut: float) -> str:
    return f"the rules draw a line between {cut:g} and {cut + 1:g}"


def _beyond(card: Accounts, bound: Bound) -> Iterator[Remark]:
    """It works on the wrong side of its bound, whichever of the facts of that name is meant."""
    text, compared = card.card.printed.text, stems(card.card.seen.cuts.get(bound.cut, ""))
    whoever = _WHOEVER.search(bound.before)
    if whoever and not (whoever[1] and card.wording.players == 2):
        return  # any of several players may meet it, and no one fact tells that
    is_rivals = bool(_THEIRS.search(bound.before))  # as in "your opponent has 8 or less"
    is_mine = not is_rivals and bool({"you", "your"} & bound.near)
    is_theirs = is_rivals and card.wording.players == 2  # of several, the facts tell only the highest
    columns = stems(" ".join(column for each in card.wording.printed for column in each.cells)) & bound.near
    accounts = [each for each in card.all if each.kind != "worth"]  # that has its printed points in it too
    for account in accounts if not _OTHERWISE.search(text) else ():
        worked, wrong = _worked(account), {}
        for fact in _named(account, columns or bound.near):
            if fact.kind != "flag" and not (is_mine if "rival" in fact.words else is_theirs):
                values = account.rules.values[fact]
                wrong[fact] = worked & sum(at for n, at in values if (n > bound.cut) != bound.is_floor)
        fewest = min((at.bit_count() for at in wrong.values()), default=0)
        if fewest >= max(FEWEST_BEYOND, worked.bit_count() / 4):
            fact = min(wrong, key=lambda fact: wrong[fact].bit_count())
            is_sure = wrong[fact] == worked and bool(stems(fact.sort or fact.thing) & compared)
            side = holds(fact, *((None, bound.cut) if bound.is_floor else (bound.cut + 1, None)))
            how = f"it works {'only ' * (wrong[fact] == worked)}when {side}"
            yield _differs(bound.words, how, is_sure)
            return


def _wrong_extreme(card: Accounts) -> Iterator[Remark]:
    if len(found := list(_EXTREME.finditer(card.card.printed.text))) == 1:
        opposite = r"the (least|fewest)" if found[0][1] in ("most", "highest") else "the most"
        for rule in (rivals_rule(card, account) for account in card.all):
            if re.fullmatch(rf"(only )?when that rival has {opposite} ((?! and ).)*", rule):
                what = rule.partition(AMONG_RIVALS)[0].partition(" the ")[2]
                is_named = stems(what) & card.finder.said - _VAGUE
                yield _differs(found[0][0], f"it reaches a rival {rule}", bool(is_named))
        wrong, right = (
            ("more", "(less|fewer)") if found[0][1] in ("most", "highest") else ("(less|fewer)", "more")
        )
        for account in card.all if found[0][0].startswith("with") else ():
            own = mask({deed.who for deed in each} == {YOU} for each in account.outcomes)
            rule = account.rules.roughly_when(own)
            if re.match(rf"when a rival has {wrong} |(only )?when no rival has {right} ", rule):
                yield _differs(found[0][0], f"it reaches its own player {rule}")


def _wrong_neighbour(card: Accounts) -> Iterator[Remark]:
    text = card.card.printed.text
    if (found := _NEIGHBOUR.search(text)) and len(re.findall(r"(?i)\b(left|right)\b", text)) == 1:
        deeds = [deed for each in card.all for its in each.outcomes for deed in its]
        side = card.wording.neighbour([deed for deed in deeds if deed.is_effect])
        if side and side not in found[0].lower():
            how = f"it always reached the player on the {side}, as play goes to the left"
            yield _differs(found[0], how, not card.card.is_inferred)


def _picked(card: Accounts) -> Iterator[Remark]:
    """Which card the rules took, where they took one of several."""
    text, seen = card.card.printed.text, list(picks(card))
    said = [(found, end) for end, words in _ENDS.items() if (found := words.search(text))]
    for column, end, count in seen:
        how = f"took the card with the {end} {column} in its pile, all {count} times that they differed"
        if len(said) == 1 and all(said[0][1] != each[1] for each in seen):
            yield _differs(said[0][0][0], f"it {how}")
        else:
            yield Remark("note", f"It {how}.")


def _other_sort(card: Accounts) -> Iterator[Remark]:
    """It depends on cards of some sort, or lets them be chosen, and its text names only another."""
    printed, said = card.card.printed, card.finder.said
    for peers in ({each.name for each in card.wording.printed}, {each.kind for each in card.wording.printed}):
        others = peers - {printed.name, ""}
        named = [each for each in others if re.search(rf"\b{re.escape(each)}s?\b", printed.text)]
        for account in card.all if len(named) == 1 and is_conditional(printed.text) else ():
            rule = account.rules.when(_worked(account))
            used = [each for each in peers - {""} if f" {each} card" in rule]
            if len(used) == 1 and not stems(used[0]) <= said and not _OTHERWISE.search(printed.text):
                yield _differs(named[0], f"it works {rule}")
        opened = [at for p in card.card.telling for d in p.deeds if d.kind == "allows" for at in d.cards]
        kinds = Counter(card.wording.printed[at].kind for at in opened)
        for kind in sorted(kinds) if len(named) == 1 and kinds[named[0]] else ():
            if not stems(kind) <= said:
                yield _differs(named[0], f"it lets a player choose {kind} cards too")


def _no_choice(card: Accounts) -> Iterator[Remark]:
    """A card that lasts may give its choice later."""
    plays = card.card.acting
    menus = {Deed("ask", YOU, play.occasion.question) for play in plays if play.occasion}
    deeds = {deed.kind for play in plays for deed in (*play.own, *set(play.rest) - menus)}
    is_whole = not (card.card.seen.probes or card.card.seen.untried or deeds & {"ask", "state", "private"})
    text, is_alone = card.card.printed.text, card.card.printed.is_read and not card.card.seen.is_recognised
    found = _MAY.search(text) or (is_alone and not deeds & {"figure", "order"} and _AGAIN.search(text))
    if found and len(plays) >= FEWEST_ALIKE and is_whole:
        yield _differs(found[0], "nobody was ever asked")


def _for_itself(card: Accounts) -> Iterator[Remark]:
    """Whether a bonus for cards is one for this card too."""
    text = card.card.printed.text
    for seen in card.card.seen.added.values():
        own = [amount for at, amount in seen if at.about and at.about == at.card]
        if len(own) >= FEWEST_BEYOND and any(amount for at, amount in seen if at.about != at.card):
            if any(own) and (found := _OTHER.search(text)):
                yield _differs(found[0], "it adds to itself too", not _OTHERWISE.search(text))
            else:
                yield Remark("note", "It adds to itself too." if any(own) else "It never adds to itself.")


def _all_alike(card: Accounts, clause: str, is_rate: bool) -> Iterator[Remark]:
    """Where the rules set a card off, or offer it only at times, the condition may lie in that."""
    accounts = [each for each in card.all if _worked(each)]
    is_set_off = any(not play.occasion and play.trigger != "play" for each in accounts for play in each.plays)
    is_gated = card.is_withheld or any(play.answers is not None for play in card.card.plays)
    if accounts and not is_rate and not (is_gated and accounts[0].kind == "plays"):
        yield from _regardless(accounts[0], clause)
    if not accounts or any(each.varies for each in accounts) or (not is_rate and (is_set_off or is_gated)):
        return
    account = max(accounts, key=lambda each: len(each.outcomes))
    deeds = [deed for each in account.outcomes for deed in each]
    is_deferred = any(deed.kind in ("state", "private", "order") for deed in deeds)
    is_lasting = account.kind == "plays" and bool(card.card.seen.untried or card.card.seen.probes)
    is_chosen_by_rules = account.kind == "probes"  # they may come to the card only when its condition holds
    if len(account.outcomes) < FEWEST_ALIKE or is_deferred or is_lasting or is_chosen_by_rules:
        return
    if card.card.adds and not is_rate:  # the rules may ask for that sum only when the condition holds
        how = "it added the same whenever it was counted. That is right only if it is counted just then"
        yield Remark("doubt", f"says “{clause}”, and {how}.")
        return
    named = [account.rules.values[fact] for fact in _named(account, stems(clause))]
    is_tried = bool(named) and not re.search(r"\d", clause) and all(map(_came_and_went, named))
    is_sure = len(account.outcomes) >= 2 * FEWEST_ALIKE and not card.card.is_inferred
    is_sure &= is_tried or bool(_ONLY_IF.search(card.card.printed.text))
    how = f"it did the same all {len(account.outcomes)} times, whatever the moment"
    yield _differs(clause, how, is_sure)


def _regardless(account: Account, clause: str) -> Iterator[Remark]:
    """What its condition speaks of, and what made no difference."""
    worked, named = _worked(account), _named(account, stems(clause))
    if account.rules.roughly_when(worked) or (account.kind != "probes" and account.varies):
        return
    told = [fact for fact in named if fact.kind != "flag" and "rival" not in fact.words]
    own = [fact for fact in told if "your " in fact.words and "you" in stems(clause)]
    for fact in (own or told)[:2]:
        values = [value for value, at in account.rules.values[fact] if at & worked]
        what = fact.words if fact.kind == "level" else f"the number of {fact.words.replace('{s}', 's')}"
        was = "were" if is_plural(what) and fact.kind == "level" else "was"
        how = f"worked, {what} {was} {span(values[0], values[-1])}"
        is_idle = not account.varies and not re.search(r"\d", clause) and len(named) == 1
        if is_idle and _came_and_went(account.rules.values[fact]):
            yield _differs(clause, f"that made no difference: when it {how}")
        else:
            yield Remark("note", f"In the cases examined in which it {how}.")


def _worked(account: Account) -> int:
    return mask(any(deed.is_effect or deed.kind == "score" for deed in each) for each in account.outcomes)


def _named(account: Account, words: frozenset[str]) -> list[Fact]:
    return [
        fact
        for fact in account.rules.values
        if (stems(fact.sort) <= words if fact.sort else stems(fact.thing) & words - _VAGUE)
        and " than " not in fact.words
        and (fact.thing != "place" or words & PLACING)
    ]


def _came_and_went(values: Sequence[tuple[float, int]]) -> bool:
    none = sum(at.bit_count() for value, at in values if not value)
    return min(none, sum(at.bit_count() for _, at in values) - none) >= FEWEST_BEYOND


def _differs(words: str, how: str, is_sure: bool = False) -> Remark:
    return Remark("problem" if is_sure else "doubt", f"says “{words}”, but {how}.")
