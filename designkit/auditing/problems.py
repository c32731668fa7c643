"""Where what was seen is not what the cards say. Each problem needs enough games behind it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from designkit.auditing.claims import LIMITS, RATE, RULE_WORDS, has_price, stems
from designkit.auditing.conduct import Conduct, payment
from designkit.auditing.deeds import YOU, Deed
from designkit.auditing.printed import PrintedCard
from designkit.auditing.seen import Seen
from designkit.auditing.wording import listed, times
from designkit.shell import shell_word

FEWEST_PLAYS = 8
FEWEST_SEEN = 5  # of the plays in which a promise came about in some amount
FEWEST_OPEN = 60  # plays of a card that leaves something to chance or to a choice
FEWEST_HELD = 60  # turns
FEWEST_CURRENCY = 12  # copies
MOST_NAMED = 3
_IDLE = re.compile(r"(?i)\b(useless|no (effect|abilit\w+|text)|does nothing|vanilla|blank)\b")
_RARE = re.compile(r"(?i)\b(if|unless|while|would|cannot|can't|whenever)\b|\bwhen(?! (played|deployed))")
_REMOVING = re.compile(r"(?i)from the game|out of (the game|play)|\b(exile|banish|trash|box)")
_SMALL_WORDS = stems("the a an of to is and it in you your this for with")


@dataclass(frozen=True)
class RulesProblem:
    kind: str
    subject: str
    text: str
    remedy: str = ""
    designs: tuple[int, ...] = ()  # whose figures cannot be trusted
    accept_as: str = ""  # the card's name, if the designer may declare it to be no problem

    @property
    def way_out(self) -> str:
        flags = f"--card {shell_word(self.accept_as)} --accept"
        return self.accept_as and f"If you have checked, and this is no fault, run the audit with {flags}."

    @property
    def way_back(self) -> str:
        return f"To take that back, run the audit with --card {shell_word(self.accept_as)} --unaccept."


def card_problem(
    card: PrintedCard, kind: str, text: str, remedy: str = "Mend the rules, or the text."
) -> RulesProblem:
    """The text follows the card's name."""
    return RulesProblem(kind, card.name, f"{card.name} {text}", remedy, (card.first,))


def idle_cards(cards: Sequence[Conduct], named: Sequence[bool], seen: Seen) -> Iterator[RulesProblem]:
    """Cards that cannot be played, or of whose text nothing comes. `named` are those that the rules know."""
    with_text = [
        known for card, known in zip(cards, named, strict=True) if card.printed.text and card.printed.count
    ]
    most_are_named = 2 * sum(with_text) > len(with_text)
    for design, card in enumerate(cards):
        printed, says = card.printed, f"says “{card.printed.text}”, but"
        has_worked = card.acts or card.adds or card.telling
        if has_worked or not printed.count or (printed.text and _is_by_column(card)):
            continue
        if _is_never_offered(card, cards, seen):
            text = f"was in a hand for {times(card.seen.held_turns, 'turn')}, and could never be played."
            remedy = "Check its cost and its conditions, and that the rules offer it at all."
            yield card_problem(printed, "never-offered", text, remedy)
        elif not printed.text or printed.is_trusted or _IDLE.search(printed.text):
            continue
        elif named[design]:
            if _had_its_chance(card):
                text = f"{says} nothing came of that in any of its plays."
                remedy = "The rules know the card: have its effect written, or checked if it has one."
                yield card_problem(printed, "no-effect", text, remedy)
        elif _is_a_rule(printed.text, most_are_named) and not _is_by_type(card, cards) and _was_met(card):
            text = f"{says} the rules never single it out, and nothing came of that."
            yield card_problem(printed, "no-effect", text, "Have its effect written, or its name mended.")


def _was_met(card: Conduct) -> bool:
    return len(card.plays) + len(card.uses) >= MOST_NAMED or card.seen.held_turns >= FEWEST_PLAYS


def may_have_counted_none(card: Conduct) -> bool:
    """Its code ran for "1 for each …", but so seldom that there may have been none each time."""
    is_rate = RATE.search(card.printed.text) and not card.acts
    return bool(is_rate and card.seen.runs) and (len(card.unhindered) or card.seen.runs) < FEWEST_OPEN


def _had_its_chance(card: Conduct) -> bool:
    """Text with a condition may not have met it, unless the card is played in answer to that."""
    if (len(card.unhindered) or card.seen.runs) < (FEWEST_OPEN if card.is_open else FEWEST_PLAYS):
        return False
    is_reaction = (
        all(play.answers is not None for play in card.plays) and len(card.seen.probes) >= FEWEST_PLAYS
    )
    is_answer = any(play.answers is not None for play in card.plays)
    if (has_price(card.printed.text) and not is_answer) or may_have_counted_none(card):
        return False
    return is_reaction or not (is_answer or card.seen.untried or _RARE.search(card.printed.text))


def _is_a_rule(text: str, most_are_named: bool) -> bool:
    """And no line of a story."""
    words = stems(text)
    return bool(words & RULE_WORDS or re.search(r"\d", text) or (most_are_named and not words & _SMALL_WORDS))


def _is_by_column(card: Conduct) -> bool:
    """Its text only repeats its cells, as "Worth 3 points" does."""
    numbers = [float(each) for each in re.findall(r"\d+", card.printed.text)]
    is_plain = not card.seen.is_recognised and len(stems(card.printed.text) & RULE_WORDS) <= 2 * len(numbers)
    return bool(numbers) and is_plain and set(numbers) <= set(map(abs, card.printed.numbers.values()))


def _is_by_type(card: Conduct, cards: Sequence[Conduct]) -> bool:
    """Whether its text describes what all cards of its type do, or its type is its alone."""
    words, probes = stems(card.printed.text), [probe for probe in card.seen.probes if probe.by_type]
    journeys = [play.journey for play in card.plays if play.journey]
    is_given = any(each.to_who not in (YOU, None) for each in journeys) and len(journeys) == len(card.plays)
    if is_given or (card.seen.is_reaction and any(probe.deeds for probe in probes)):
        mates = {each.printed.text for each in cards if each.printed.kind == card.printed.kind}
        if len(mates) == 1:
            return True
    names_no_gain = not re.search(r"\d", card.printed.text) or bool(words & LIMITS)
    return any(
        words & stems(" ".join([deed.thing, *(cards[other].printed.kind for other in deed.cards)]))
        for probe in probes
        for deed in probe.deeds
        if deed.kind == "allows" or (deed.kind == "figure" and names_no_gain)
    )


def _is_never_offered(card: Conduct, cards: Sequence[Conduct], seen: Seen) -> bool:
    if (
        card.times_offered
        or card.plays
        or (card.seen.runs and card.printed.is_read)
        or card.seen.held_turns < FEWEST_HELD
        or not seen.playing
    ):
        return False
    if card.seen.untried and not card.seen.is_recognised and _RARE.search(card.printed.text):
        return False  # it may wait for something rare
    kind, text = card.printed.kind, card.printed.text
    mates = [
        each for each in cards if each.printed.kind == kind and each.seen.held_turns and each is not card
    ]
    if kind and not mates and card.seen.is_recognised and card.printed.count >= FEWEST_CURRENCY:
        return False  # the rules spend it without asking
    if not text:  # it may be meant to clog a hand, or only to score
        mates = [each for each in mates if not each.printed.text]
    if 2 * sum(bool(each.times_offered) for each in mates) > len(mates) and (kind or text):
        return not _IDLE.search(text)
    return not card.printed.is_trusted and bool(stems(text) & RULE_WORDS - stems("worth score point"))


def unpaid_costs(cards: Sequence[Conduct]) -> Iterator[RulesProblem]:
    """A cost that is never paid. One paid on buying a card need not be paid again, unless others' are."""
    priced = {
        at: card
        for at, card in enumerate(cards)
        if card.printed.cost and not card.printed.is_trusted
        if not any(play.is_together for play in card.seen.plays)  # nothing tells whose payment follows
    }
    tried = {at: card for at, card in priced.items() if len(card.unhindered) >= FEWEST_PLAYS - 2}
    paid = {at: [payment(play, card.printed.cost) for play in card.plays] for at, card in tried.items()}
    bought = {at: [payment(play, card.printed.cost) for play in card.uses] for at, card in priced.items()}
    both = [*paid.values(), *bought.values()]
    currencies = Counter(thing for its in both for thing in {deeds[0].thing for deeds in its if deeds})
    currency = max(currencies, key=currencies.__getitem__, default="")
    are_paid_in_play = sum(_share_in(its, currency) > 0.7 for its in paid.values()) > 1
    if not are_paid_in_play and any(_share_in(its, currency) for its in bought.values()):
        return
    unpaid = [
        at
        for at, its in paid.items()
        if sum(map(bool, its)) <= len(its) / 10 and not _takes_it(tried[at])
        if not (_share_in(its, currency) and _mostly_pays(tried[at], currency))
    ]
    if 2 * len(unpaid) > len(paid):  # a price that hardly any card pays may be what they are sold for
        unpaid = [at for at in unpaid if not stems(cards[at].printed.price) & stems("price")]
    names = [cards[at].printed.name for at in unpaid]
    remedy = "If a cost is to be paid, have the rules take it."
    if len(unpaid) > MOST_NAMED:
        text = f"The cost of {len(names)} cards was never paid as printed: {listed(names, 12)}."
        yield RulesProblem("number", names[0], text, remedy, tuple(unpaid))
        return
    for card in (cards[at].printed for at in unpaid):
        yield card_problem(card, "number", f"costs {card.cost:g}, but its player never paid that.", remedy)


def _share_in(payments: Sequence[Sequence[Deed]], currency: str) -> float:
    return sum(deeds[0].thing == currency for deeds in payments if deeds) / max(len(payments), 1)


def _mostly_pays(card: Conduct, currency: str) -> bool:
    """Some amount, as where a discount is the usual case."""
    paying = sum(
        any((d.kind, d.who, d.thing) == ("figure", YOU, currency) and d.amount < 0 for d in play.rest)
        for play in card.plays
    )
    return 2 * paying > len(card.plays)


def _takes_it(card: Conduct) -> bool:
    """Whether its own code takes the cost."""
    deeds = (deed for play in card.plays for deed in play.own if deed.who == YOU and deed.kind == "figure")
    return sum(-deed.amount == card.printed.cost for deed in deeds) > len(card.plays) / 2


def lost_cards(cards: Sequence[Conduct], seen: Seen) -> Iterator[RulesProblem]:
    victims: dict[int, Counter[int]] = {}
    is_others_doing = any(by not in (None, at) for at, card in enumerate(cards) for by in card.seen.lost)
    for design, card in enumerate(cards):
        culprits = [each for each in card.seen.lost if each is not None]
        culprits = culprits or [design] * bool(card.seen.lost and not is_others_doing)
        for culprit in culprits:
            victims.setdefault(culprit, Counter())[design] += card.seen.lost.total()
    discards = seen.last_table and any(
        p.cards for at, p in seen.last_table.piles.items() if at.name == "discard"
    )
    lost = {design for each in victims.values() for design in each}
    if not discards and 2 * len(lost) > sum(bool(card.printed.count) for card in cards):
        victims = {}  # this game keeps no used cards
    victims = {at: each for at, each in victims.items() if not _REMOVING.search(cards[at].printed.text)}
    remedy = "Have the rules put it on the discard pile, or on a pile for cards that are out of the game."
    if len(victims) > MOST_NAMED:
        names = [cards[at].printed.name for at in victims]
        text = f"Cards were left in no pile, and so dropped out of the game: {listed(names, 12)}."
        yield RulesProblem("lost-card", names[0], text, remedy, tuple(victims))
    for culprit, its in victims.items() if len(victims) <= MOST_NAMED else ():
        printed, others = cards[culprit].printed, [cards[at].printed.name for at in its if at != culprit]
        what = f"left {listed(others, 4, 'or')} in no pile" if others else "was left in no pile"
        yield card_problem(printed, "lost-card", f"{what}, so the card dropped out of the game.", remedy)
    if doubled := [at for at, card in enumerate(cards) if card.seen.doubled]:
        names = [cards[at].printed.name for at in doubled]
        text = f"One copy of {listed(names, 6, 'or')} lay in two places at once."
        remedy = "Have the rules take it from one pile when they put it on another."
        yield RulesProblem("lost-card", names[0], text, remedy, tuple(doubled))


def leaks(seen: Seen) -> Iterator[RulesProblem]:
    for leak in seen.leaks:
        figure, pile = (name.replace("_", " ") for name in (leak.figure, leak.pile))
        told = (
            f"{leak.column} of a hidden card in"
            if leak.how in ("top", "any")
            else f"{leak.how} {leak.column} in"
        )
        text = f"Everybody can see “{figure}”, and it always tells the {told} “{pile}” ({times(leak.times)})."
        remedy = (
            "If that should be secret, have the rules keep it in player.secret, or work it out when needed."
        )
        yield RulesProblem("leak", figure, text, remedy)
