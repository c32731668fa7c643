"""A question and its answer as something that a player does: `chooses to go home`, `names a suit: hearts`."""

import re

from designkit.engine.events import Answered
from designkit.engine.places import Place, Seat, SeenCard, Value
from designkit.simulation.logs.deeds import is_pass, parts
from designkit.simulation.logs.narrator import Narrator, Phrase, Word, plain

# Questions and answers that begin with one of these are commands, and can be reworded.
_VERBS = frozenset(
    """
    accept activate add ask attack attempt bank bet bid block build burn buy call capture cast challenge
    check choose claim collect continue counter cut deal declare decline defend destroy dig discard do
    double draft draw drop end exchange explore feed fight finish flee flip fold follow gain gather get
    give go guess harvest heal hide hire hit hold keep knock lay lead leave look lose make meld move name
    offer open pass pay peek pick place plant play predict push put quit raise recruit redraw refuse
    remove reroll reserve rest retreat return reveal roll run sacrifice sail save score scrap search
    select sell send set show shuffle skip spend split stand start stay steal stick stop summon surrender
    swap switch take target throw trade trash travel try turn upgrade use visit vote wait walk win
    withdraw
    """.split()  # noqa: SIM905
)
_YES_NO = {"true": True, "yes": True, "false": False, "no": False}
_SECOND_PERSON = {"your": "their", "yours": "theirs", "yourself": "themselves"}


def describe_choice(narrator: Narrator, event: Answered) -> Phrase:
    """Without its subject. `[words]` may word it, as `"Question: answer"` or `"Question: {answer}"`."""
    words, answer = narrator.words, narrator.value(event.answer)
    about = [] if event.about is None else narrator.value(event.about)
    given = " ".join(_as_typed(narrator, part) for part in parts(event.answer))
    for key in (f"{event.question}: {given}", f"{event.question}: {{answer}}"):
        if words.find(key):
            return narrator.say(key, answer=answer, about=about)
    if is_pass(event):
        return narrator.say("passes")
    asked = words(event.question)
    if about and asked.endswith((" of", " for")):  # the question leads up to the card that it is about
        asked, about = f"{asked} {plain(about)}", []
    told = _in_english(event, asked, answer) if words.is_english else None
    told = told or narrator.say("answers “{question}” with {answer}", question=[Word(asked)], answer=answer)
    return [*told, Word(" ("), *about, Word(")")] if about else told


def _as_typed(narrator: Narrator, part: Value) -> str:
    """A part of an answer, as a key of `[words]` has it."""
    if isinstance(part, SeenCard) and part.design is not None:
        return narrator.designs[part.design].name
    if isinstance(part, Seat):
        return f"Seat {part.number}"
    return part.name if isinstance(part, Place) else "nothing" if part is None else str(part)


def _in_english(event: Answered, question: str, answer: Phrase) -> Phrase | None:
    match event.answer:
        case (str(verb), SeenCard()) if verb.lower().partition(" ")[0] in _VERBS:  # ("Attack with", card)
            return [Word(f"chooses to {verb.lower()} "), answer[-1]]
    asked = [_SECOND_PERSON.get(word.lower(), word) for word in question.strip(" ?.:!").split()]
    if asked[:4] == ["Do", "you", "want", "to"]:
        asked = asked[4:]
    if not asked or "you" in asked or re.search(r"[?.:!] ", question):
        return None
    first, rest = asked[0].lower(), asked[1:]
    said = plain(answer).replace("_", " ") if isinstance(event.answer, str | int | float) else ""
    command = " ".join([first, *rest]) if first in _VERBS else ""
    if said.lower() in _YES_NO:
        way = "chooses to" if _YES_NO[said.lower()] else "chooses not to"
        return [Word(f"{way} "), Word(command, style="value")] if command and "or" not in rest else None
    is_open = not command or "or" in rest or question.endswith("?") or _is_open(asked)
    if said and said.split()[0].lower() in _VERBS and is_open:
        # "flip" in answer to "Flip again or go home?" is "flip again".
        offered = re.split(r",? or |, ", command)
        whole = next((each for each in offered if f"{each} ".lower().startswith(f"{said.lower()} ")), said)
        return [Word("chooses to "), Word(whole[:1].lower() + whole[1:], style="value")]
    if said and said.lower() in map(str.lower, asked) and "or" in rest:  # "Higher or lower?"
        return [Word("chooses "), *answer]
    if command and "or" not in rest:
        return _command(first, rest, answer)
    return _who_or_which(first, rest, answer)


def _is_open(asked: list[str]) -> bool:
    """`Choose an action`, whose answer says it all."""
    return asked[0].lower() in ("choose", "pick", "select", "take") and asked[-1] in ("action", "one", "move")


def _command(verb: str, rest: list[str], answer: Phrase) -> Phrase:
    """`Pass a card to the left` is `passes Owl to the left`, and `Name a beast` is `names a beast: owl`."""
    does = _third_person(verb)
    for blank in (
        ["a", "card"],
        ["a", "player"],
        ["an", "opponent"],
        ["which", "card"],
        ["how", "many"],
        ["how", "much"],
    ):
        for index in range(len(rest) - 1):
            if [word.lower() for word in rest[index : index + 2]] == blank:
                after = "".join(f" {word}" for word in rest[index + 2 :])
                return [Word(" ".join([does, *rest[:index], ""])), *answer, Word(after)]
    if not rest or rest[-1] in ("what", "who", "whom", "which"):
        return [Word(" ".join([does, *rest[:-1], ""])), *answer]
    rest = ["the" if word in ("which", "what") else word for word in rest]
    return [Word(" ".join([does, *rest]) + ": "), *answer]


def _who_or_which(first: str, rest: list[str], answer: Phrase) -> Phrase | None:
    if first in ("who", "whom", "what") and len(rest) > 2 and rest[0] == "does" and rest[-1] in _VERBS:
        return [Word(" ".join(["decides that", *rest[1:-1], _third_person(rest[-1]), ""])), *answer]
    if first == "who" and rest and rest[0] != "does" and rest[0] in map(_third_person, _VERBS):
        return [Word("decides that "), *answer, Word(" " + " ".join(rest))]
    if first in ("which", "what") and len(rest) == 1:
        return [Word(f"chooses the {rest[0]} "), *answer]
    return None


def _third_person(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if re.search(r"(s|sh|ch|x|o)$", verb) else f"{verb}s"
