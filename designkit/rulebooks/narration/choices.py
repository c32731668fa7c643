"""A question and its answer as something that a player does: `chooses to go home`, `names a suit: hearts`."""

import re

from designkit.rulebooks.narration.names import GameNames, Phrase
from designkit.simulation.logs.game_log import Step
from designkit.text.markup import Span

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


def describe_choice(names: GameNames, step: Step) -> Phrase:
    """Without its subject. `[words]` may word it, as `"Question: answer"` or `"Question: {answer}"`."""
    words, question = names.edition.words, step.question or ""
    answer, given = names.option(step.answer), " ".join(part.text for part in step.answer)
    about = names.option(step.about)
    for key in (f"{question}: {given}", f"{question}: {{answer}}"):
        if words.find(key):
            return names.say(key, answer=answer, about=about)
    if is_nothing(step):
        return names.say("passes")
    asked = words(question)
    if about and asked.endswith((" of", " for")):  # the question leads up to the card that it is about
        asked, about = f"{asked} {''.join(span.text for span in about)}", []
    told = _in_english(step, asked, answer) if words.is_english else None
    told = told or names.say("answers “{question}” with {answer}", question=[Span(asked)], answer=answer)
    return [*told, Span(" ("), *about, Span(")")] if about else told


def is_nothing(step: Step) -> bool:
    return all(part.kind == "nothing" for part in step.answer)


def _in_english(step: Step, question: str, answer: Phrase) -> Phrase | None:
    asked = [_SECOND_PERSON.get(word.lower(), word) for word in question.strip(" ?.:!").split()]
    if asked[:4] == ["Do", "you", "want", "to"]:
        asked = asked[4:]
    if not asked or "you" in asked or re.search(r"[?.:!] ", question):
        return None
    first, rest = asked[0].lower(), asked[1:]
    is_word = len(step.answer) == 1 and step.answer[0].kind == "text"
    said = "".join(span.text for span in answer).replace("_", " ") if is_word else ""
    command = " ".join([first, *rest]) if first in _VERBS else ""
    if said.lower() in _YES_NO:
        way = "chooses to" if _YES_NO[said.lower()] else "chooses not to"
        return [Span(f"{way} "), Span(command, bold=True)] if command and "or" not in rest else None
    is_open = not command or "or" in rest or question.endswith("?") or _is_open(asked)
    if said and said.split()[0].lower() in _VERBS and is_open:
        # "flip" in answer to "Flip again or go home?" is "flip again".
        offered = re.split(r",? or |, ", command)
        whole = next((each for each in offered if f"{each} ".lower().startswith(f"{said.lower()} ")), said)
        return [Span("chooses to "), Span(whole[:1].lower() + whole[1:], bold=True)]
    if said and said.lower() in map(str.lower, asked) and "or" in rest:  # "Higher or lower?"
        return [Span("chooses "), *answer]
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
                return [Span(" ".join([does, *rest[:index], ""])), *answer, Span(after)]
    if not rest or rest[-1] in ("what", "who", "whom", "which"):
        return [Span(" ".join([does, *rest[:-1], ""])), *answer]
    rest = ["the" if word in ("which", "what") else word for word in rest]
    return [Span(" ".join([does, *rest]) + ": "), *answer]


def _who_or_which(first: str, rest: list[str], answer: Phrase) -> Phrase | None:
    if first in ("who", "whom", "what") and len(rest) > 2 and rest[0] == "does" and rest[-1] in _VERBS:
        return [Span(" ".join(["decides that", *rest[1:-1], _third_person(rest[-1]), ""])), *answer]
    if first == "who" and rest and rest[0] != "does" and rest[0] in map(_third_person, _VERBS):
        return [Span("decides that "), *answer, Span(" " + " ".join(rest))]
    if first in ("which", "what") and len(rest) == 1:
        return [Span(f"chooses the {rest[0]} "), *answer]
    return None


def _third_person(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if re.search(r"(s|sh|ch|x|o)$", verb) else f"{verb}s"
