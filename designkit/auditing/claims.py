"""What a card's text promises: who gains or loses how many of what. Whatever is in doubt is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any, Literal

from designkit.kits.phrases.words import stem

Who = Literal["", "you", "rival", "rivals", "everyone"]


@cache
def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, re.findall(r"[^\W_]+", text)))


GAINS = stems("gain get draw take receive earn heal restore recover collect reward provide add score worth")
LOSSES = stems("lose loose pay discard drop spend sacrifice")
COSTS = stems("require cost pay for")
HARMS = stems("deal destroy remove eject trash kill")
SWAPS = stems("swap trade exchange")
MOVES = stems("place put move return give create summon look reveal peek set reduce")
VERBS = GAINS | LOSSES | HARMS | SWAPS | MOVES | stems("steal")
RULE_WORDS = VERBS | stems("""
    play cannot must may skip cancel block counter prevent protect attack choose target opponent player turn
    whenever shuffle search copy attach win point hand deck
""")
_GIVING_UP = stems("destroy sacrifice discard trash")
_RIVALS = stems("target opponent rival enemy other they their them")
_EVERY = stems("each all every")
_WHOLE_TABLE = (
    _RIVALS | _EVERY | stems("everyone everybody player must may then also now immediately your of")
)
_PAYERS = _RIVALS | _EVERY | stems("you your a an the player everyone")  # as in "costs you 1 less"
_NOT_AMOUNTS = _EVERY | stems(
    "per with holding have below above than least most costing of under over within"
)
_BETWEEN = stems("more less fewer extra additional random other new different")
_NO_NOUN = stems("""
    to from for and or in on at of if when the your their instead each per this it you than by
    against versus vs with without into onto while unless until during after before
""")
LIMITS = stems("max maximum limit cap")
_SPELT = "one two three four five six seven eight nine ten"
_NUMBERS = {word: n for n, word in enumerate(re.findall(r"\w+", _SPELT), 1)}
_ONE = ("a", "an", "another")

_TOKEN = re.compile(r"[+-]?\d+(?:/[+-]?\d+)*[+%]?|[^\W\d_]+(?:'[st])?")
_SENTENCE = re.compile(r"(?<=[.!;:])\s+(?![,a-z]*,)|\n|\s[-–—]\s")
_CLAUSE = re.compile(r",\s*|\s+(?:and|then|but|-?or-?(?!\s+(?:less|more|fewer)\b))\s+", re.IGNORECASE)
_CONDITION = re.compile(r"(if|when|whenever|while|unless|after|at|during|as long)\b", re.IGNORECASE)
_LATER = re.compile(r"(?i)\b(next|until|costs?|requires?|from now on|rest of|this (turn|round))\b")
_AT_THE_END = re.compile(r"(?i)\b(end of (the )?game|game('s)? ends?|is over|final scor\w+)\b")
_ALL = re.compile(r"(?i)\b(take|steal|destroy|discard|drop|return|to) (all|each|every)\b")
_UNSURE = re.compile(r"\b(if|unless|instead|while|would|otherwise|cannot|can't|up to)\b", re.IGNORECASE)
CONDITIONAL = re.compile(
    r"(?i)\b(if(?! (possible|able|you (do|can)\b))|unless|while|as long as|only when)\b[^.,;:]*"
)
RATE = re.compile(r"(?i)\b(for (each|every)|per(?! (turn|round|game))|equal to|as many)\b[^.,;:]*")
_PRICE = re.compile(
    r"(?i)\bmay (pay|spend)\b|\b(pay|spend|discard|sacrifice|trash) (?!this|it\b|down|up\b)[^.;]+?"
    r"(:| to (?!(the|an?|your|their|each|every|another|any)\b)[a-z])"
)
_CIRCUMSTANCE = re.compile(
    r"(?i)\b(if|unless|while|as long as|when|whenever|after|before|(each|every|first) time|than)\b[^.,;:]*"
)
_A_RIVAL = re.compile(
    r"(?i)^target('s| must| cannot)|\b(an opponent|another player|a rival|the target|a player\. they)\b"
)
# English has few such words, so these lists can be whole, where no list of verbs or nouns could be.
_DENIAL = re.compile(
    r"(?i)\b(no(?! (more|less|fewer))|not|never|none|nobody|neither|nor|cannot|\w+n't|would)\b"
)
_NARROWING = re.compile(
    r"(?i)\b(who|whose|whom|whoever|which|whichever|that|those|with|without|except|only|if|unless|when|where"
    r"|while|until|than|here|there|same|instead|otherwise|either|but)\b"
)
_FILLERS = stems("""
    you it them up to a an the extra additional another also only exactly top your their at forward back ahead
""")
_PREPOSITIONS = stems("to of at in on for from with into after before until about")
_VARYING = re.compile(
    r"\b(each|every|per|all|any|times|double|twice|others|equal|plus|instead)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Claim:
    words: str  # its clause, as printed
    amount: float | None
    nouns: Sequence[str]  # the words after the amount
    sign: int = 0
    who: Who = ""
    verb: str = ""
    is_level: bool = False  # as in "set it to 3"
    is_unsure: bool = False  # it need not come about
    is_later: bool = False  # the rules may only note it for now
    is_scored: bool = False  # the rules may add it straight to the score, whatever its noun
    is_optional: bool = False  # it is one of several choices
    is_all: bool = False  # it is for all the cards of some kind
    things: int = 1  # that it changes, which are two in "+1/+1"
    varies: bool = False  # it may come about several times over
    is_narrowed: bool = False  # its clause has words that may leave out players, cards or moments
    is_plain: bool = True  # its number follows its verb or has a sign, and so is surely an amount
    is_bare: bool = True  # no preposition comes before its number, as one does in "down to 3"


def claims(text: str) -> list[Claim]:
    text = re.sub(r" ?\([^)]*\)", "", text.replace("’", "'").replace("−", "-"))
    found: list[Claim] = []
    for sentence in _SENTENCE.split(re.sub(r"\$(\d+)", r"\1 coins", text)):
        who: Who = "you"
        verb = ""
        for clause in filter(None, _CLAUSE.split(sentence.strip())):
            tokens = _TOKEN.findall(clause.lower())
            is_alone = "," not in sentence or clause.lower().startswith(("at", "during"))
            if _CONDITION.match(clause) and not (is_alone and VERBS & stems(clause)):
                continue
            who = _subject(tokens) or who
            if _DENIAL.search(_CIRCUMSTANCE.sub("", clause)):
                continue
            unsure, varies = bool(_UNSURE.search(sentence)), bool(_VARYING.search(sentence))
            kinds: dict[str, Any] = {
                "is_later": bool(_LATER.search(sentence)),
                "is_optional": is_optional(sentence),
                "is_all": bool(_ALL.search(clause)),
                "is_narrowed": is_narrowed(clause),
            }
            for claim in _in_clause(clause.strip(" .;:"), tokens, who, verb):
                kinds["is_scored"] = claim.verb in stems("worth score") or bool(_AT_THE_END.search(sentence))
                found.append(replace(claim, is_unsure=unsure or claim.is_unsure, varies=varies, **kinds))
            verb = next((each for each in map(stem, reversed(tokens)) if each in VERBS), "")
    return found


def is_narrowed(text: str) -> bool:
    return bool(_NARROWING.search(text) or _DENIAL.search(text.replace("’", "'")))


def is_optional(text: str) -> bool:
    return bool(re.search(r"(?i)\b(or(?! (less|more|fewer))|may)\b", text))


def has_price(text: str) -> bool:
    """As in "Pay 3 coins to draw a card", which does nothing for a player who cannot pay."""
    return bool(_PRICE.search(text))


@cache
def is_conditional(text: str) -> bool:
    return bool(CONDITIONAL.search(text) or RATE.search(text))


def _subject(tokens: Sequence[str]) -> Who:
    verb = next((at for at, token in enumerate(tokens) if stem(token) in VERBS), 0)
    if not verb and tokens[:1] and stem(tokens[0]) not in VERBS:  # "Target skips a turn"
        verb = 2 if stem(tokens[0]) in _EVERY or tokens[0] in ("a", "an", "the") else 1
    said = stems(" ".join(tokens[:verb]))
    is_whole = said <= _WHOLE_TABLE  # with no word that picks out some of them
    if said & _RIVALS:
        return "rivals" if is_whole and (said & _EVERY or "others" in tokens[:verb]) else "rival"
    if is_whole and ("everyone" in said or "everybody" in said or (said & _EVERY and "player" in said)):
        return "everyone"
    return "you" if "you" in said and "player" not in said else ""


def names_rival(text: str) -> bool:
    """Whether it plainly acts on another player."""
    is_aimed = bool(_A_RIVAL.search(_CIRCUMSTANCE.sub("", RATE.sub("", text))))
    return is_aimed or any(claim.who in ("rival", "rivals") for claim in claims(text))


def _in_clause(words: str, tokens: Sequence[str], who: Who, verb: str) -> Iterator[Claim]:
    """`verb` is the last clause's, as in "gain 1 coin and 2 points"."""
    said = [stem(token.removesuffix("'s")) for token in tokens]
    first_verb = next((at for at, word in enumerate(said) if word in VERBS), None)
    if first_verb is not None and first_verb and not _subject(tokens) and said[0] not in ("then", "may"):
        who = "" if not set(said[:first_verb]) <= stems("immediately also now") else who
    verb, verb_at, has_amount = (
        verb if first_verb is None and _amounts(tokens[0] if tokens else "") else "",
        -1,
        False,
    )
    for at, token in enumerate(tokens):
        if said[at] in ("if", "when", "whenever", "while", "unless", "that") and at:
            break
        if said[at] in VERBS and not (at and (_amounts(tokens[at - 1]) or said[at - 1] in stems("the your"))):
            verb, verb_at = said[at], at
            continue
        before, after = said[max(0, at - 2) : at], said[at + 1 :]
        is_one = token in _ONE and verb_at == at - 1 >= 0 and verb not in stems("give deal")
        amounts = [1.0] if is_one else _amounts(token)
        if not amounts or (before[-1:] and before[-1] in _NOT_AMOUNTS) or after[:2] in _BOUNDS:
            continue
        is_price = verb in SWAPS or stem("less") in after[:1] or "more" in after[:1]
        if before[-1:] == ["for"] and verb not in LOSSES and not is_price:
            continue
        is_level = before[-1:] == ["to"] and before[:1] != ["up"] and not after
        nouns = said if is_level else _nouns(after) or ["damage"] * (verb == "deal")
        is_own_card = verb in _GIVING_UP and tokens[at + 1 : at + 3] == ["of", "your"]
        nouns = _nouns(after[2:]) if is_own_card else nouns
        has_amount = True
        if LIMITS & {*nouns, *before} and not is_level:
            continue
        between = set(said[verb_at + 1 : at]) - _FILLERS
        is_object = bool(verb) and between <= _RIVALS | _EVERY | {"player"}
        is_plain = is_object or token[0] in "+-" or is_level or before[-1:] == ["by"]
        is_bare = not _PREPOSITIONS.intersection(before[-1:])
        for amount in amounts:
            claim = Claim(words, abs(amount), nouns, 0, who, verb, is_level, is_unsure="may" in said)
            claim = replace(claim, is_plain=is_plain, is_bare=is_bare)
            claim = replace(claim, things=2) if re.fullmatch(r"([+-])[1-9]\d*/\1[1-9]\d*", token) else claim
            if is_own_card:  # "Destroy one of your Ships"
                yield replace(claim, sign=-1, who="you")
                continue
            yield from [claim] if is_level else _directed(claim, token, said, verb_at, at)
    if not has_amount and verb in (*LOSSES, "steal", "destroy", "gain", "draw", "take") and verb_at >= 0:
        objects = said[verb_at + 1 :]
        objects = objects[: next((at for at, w in enumerate(objects) if w in ("from", "in", "to")), None)]
        nouns = [word for word in objects if word not in _NO_NOUN | _RIVALS | _EVERY][-2:]
        if nouns and objects[0] != stem("this"):
            claim = Claim(words, None, nouns, 0, who, verb, is_unsure="may" in said)
            yield from _directed(claim, "", said, verb_at, len(said))


_BOUNDS = (["or", stem("less")], ["or", "more"], ["or", "fewer"])


def _amounts(token: str) -> list[float]:
    """`+1/0` is either. A longer series, `2+`, `50%` and `1/1` are no amounts."""
    if token in _NUMBERS:
        return [_NUMBERS[token]]
    parts = token.split("/")
    if not re.fullmatch(r"[+-]?\d+(/[+-]?\d+)?", token) or (parts[1:] and not set(token) & set("+-")):
        return []
    return sorted({abs(float(part)) for part in parts} - {0})


def _nouns(words: Sequence[str]) -> list[str]:
    words = [word for word in words if word not in _BETWEEN]
    return words[: next((at for at, word in enumerate(words) if word in _NO_NOUN or _amounts(word)), 3)][:3]


def _directed(claim: Claim, token: str, said: Sequence[str], verb_at: int, at: int) -> Iterator[Claim]:
    """Which way it goes, and for whom."""
    verb, between, after = claim.verb, set(said[verb_at + 1 : at]), set(said[at + 1 :])
    signs = {1 if part[0] == "+" else -1 for part in token.split("/") if part[:1] in ("+", "-")}
    comparing = 1 if {"more", "extra"} & set(said[at + 1 : at + 2]) else 0
    comparing = -1 if {stem("less"), "fewer"} & set(said[at + 1 : at + 2]) else comparing
    is_theirs = _RIVALS - {"target"} & (between | after) or ("another", "player") in pairwise(said[verb_at:])
    aimed: Who = "rival" if is_theirs and claim.who == "you" else ""
    if verb == "steal":
        yield replace(claim, sign=1, who="you")
        yield replace(claim, sign=-1, who="rival")
    elif comparing < 0 and ("damage" in claim.nouns or verb in LOSSES):  # a loss is spared
        yield replace(claim, sign=int(verb in LOSSES), who="")
    elif "damage" in claim.nouns:
        who = claim.who if verb == "take" else "rival" if aimed and "other" not in after else ""
        yield replace(claim, sign=-1 if verb in ("deal", "take") else 0, who=who)
    elif COSTS & {verb, *[word for word in said[:at] if word not in _PAYERS][-1:]} and (comparing or signs):
        yield replace(claim, sign=-(comparing or max(signs)), who="")
    elif comparing and verb not in LOSSES:
        yield replace(claim, sign=comparing, who="")
    elif signs:
        is_plain = verb in ("", "gain", "get") and not aimed and (verb or not at)
        yield replace(claim, sign=max(signs) if len(signs) == 1 else 0, who=claim.who if is_plain else "")
    elif verb in SWAPS or (verb in LOSSES and "for" in between):
        yield replace(claim, sign=1 if "for" in between else -1)
    elif verb in GAINS:
        is_plain = verb in stems("gain get draw receive earn collect") or not between | after & _RIVALS
        is_mine = (
            verb not in ("take", "add", "provide", "worth", "reward") and is_plain and not after & {"to"}
        )
        yield replace(claim, sign=1, who=claim.who if is_mine else "")
    elif verb in LOSSES:
        is_anybodys = claim.who == "you" and ("from" in after or "player" in said[verb_at : at + 2])
        yield replace(claim, sign=-1, who="" if aimed or is_anybodys else claim.who)
    elif verb in HARMS and verb != "deal":
        yield replace(claim, sign=-1, who=claim.who if claim.who != "you" else aimed)
    elif verb == stem("move") and between & {"back", "forward", "ahead"}:
        yield replace(claim, sign=-1 if "back" in between else 1, who=claim.who if verb_at else "")
    elif verb == stem("give") and "you" in between:
        yield replace(claim, sign=-1)
    elif token not in _ONE or verb in ("place", "put"):
        yield replace(claim, who="")
