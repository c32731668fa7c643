"""An audit in words, and as JSON."""

import re
from collections.abc import Iterator, Sequence

from designkit.auditing.audit import Audit, CardEntry
from designkit.auditing.entries import Moment
from designkit.auditing.problems import RulesProblem
from designkit.auditing.wording import DeedLine, listed, times
from designkit.results import AuditProblem, AuditResult

TITLES = {
    "no-effect": "Effect is missing",
    "number": "Does something else",
    "stale": "Text has changed",
    "unknown-name": "Unknown name",
    "lost-card": "Card gets lost",
    "never-offered": "Cannot be played",
    "leak": "Gives a secret away",
}


def share(value: float) -> str:
    """Never rounded to all or nothing."""
    return "100%" if value == 1 else f"{min(max(value, 0.01), 0.99):.0%}"


def told(line: DeedLine) -> str:
    return f"{line.what} ({line.rule})" if line.rule else line.what


def spoken(text: str) -> str:
    """With each icon's name in its place."""
    return re.sub(r"\{([\w./-]+)\}", r"\1", text)


def headline(audit: Audit) -> str:
    return "The rules do not play to the end" if audit.error else _problem_count(audit)


def _problem_count(audit: Audit) -> str:
    return times(len(audit.problems), "problem") if audit.problems else "No problems found"


def extent(audit: Audit) -> str:
    return (
        f"{times(audit.games, 'game')} of {times(audit.players, 'player')}, with rare cards dealt more often"
    )


def without_code(error: str) -> list[str]:
    """The lines of an error, but not the line of Python that it quotes."""
    cause, _, moves = error.partition("\nThe last moves:")
    lines = [line for line in cause.split("\n") if not line.startswith("    ")]
    return lines + ["The last moves:"] * bool(moves) + [line.strip() for line in moves.split("\n") if line]


def rulings(audit: Audit) -> list[tuple[str, str]]:
    options = audit.mode.options_for(audit.players) if audit.games else {}
    return [
        (each.question, each.wording(options[each.name]) if each.choices else each.answer)
        for each in audit.project.rulings
        if each.name in options or not each.choices
    ]


def doubts(audit: Audit) -> list[tuple[int, str]]:
    """Of the cards that have no problem, each with its card."""
    return [(card.index, each) for card in audit.cards if not audit.problems_of(card) for each in card.doubts]


def accepted(problem: RulesProblem) -> str:
    return f"{problem.text} You have accepted this."


def _accepted_lines(problems: Sequence[RulesProblem]) -> list[str]:
    return [line for each in problems for line in (accepted(each), f"  {each.way_back}")]


def problem_json(problem: RulesProblem) -> AuditProblem:
    return {
        "kind": problem.kind,
        "subject": problem.subject,
        "text": f"{problem.text} {problem.remedy}".strip(),
    }


def audit_json(audit: Audit, warnings: list[str], files: list[str]) -> AuditResult:
    return {
        "games": audit.games,
        "players": audit.players,
        "cards": [
            {
                "name": card.design.label,
                "text": card.text,
                "plays": card.plays,
                "did": [
                    {"what": section.prefix + told(line), "share": round(line.share, 3)}
                    for section in card.sections
                    for line in section.lines
                ],
                "doubts": [*map(accepted, card.accepted), *card.doubts],
                "notes": list(card.notes),
                "offered": list(card.offers),
                "read_back": list(card.read_back),
                "example": [card.moment.title, *card.moment.lines] if card.moment else [],
            }
            for card in audit.cards
        ],
        "problems": list(map(problem_json, audit.problems)),
        "error": audit.error or None,
        "warnings": warnings,
        "files": files,
    }


def audit_summary(audit: Audit) -> str:
    lines = [f"{audit.project.title}: {extent(audit)}.", "", *_problems(audit)]
    lines += _under(
        "Worth a look:", [*_accepted_lines(audit.accepted), *(doubt for _, doubt in doubts(audit))]
    )
    if unseen := [
        card.design.label for card in audit.cards if card.is_unseen and not audit.problems_of(card)
    ]:
        lines += ["", f"No game showed what these do, so check them by eye: {listed(unseen, 8)}."]
    advice = "The page sets each card's text beside what it did. Read it: only you know what was meant."
    return "\n".join([*lines, "", advice] if audit.games else lines).rstrip()


def _problems(audit: Audit) -> Iterator[str]:
    if audit.error:
        yield from (audit.error, "")
    if audit.problems or not (audit.error or audit.other_problems):
        yield _problem_count(audit) + (":" if audit.problems else ".")
    for number, problem in enumerate(audit.problems, 1):
        yield f"  {number}. {problem.text} [{problem.kind}]"
        yield from (f"     {line}" for line in (problem.remedy, problem.way_out) if line)
    if audit.other_problems:
        others = times(audit.other_problems, "problem")
        opening = "The" if audit.problems or audit.error else "No problem was found with this card, but the"
        yield f"{opening} rest of the game has {others}. Run the audit without --card to see the whole list."


def card_summary(audit: Audit) -> str:
    return "\n".join([*(line for card in audit.cards for line in (*_card(card), "")), *_problems(audit)])


def _card(card: CardEntry) -> Iterator[str]:
    yield f"{card.design.label}: {f'“{card.text}”' if card.text else 'no text'}"
    yield from _under("Read as", card.read_back)
    yield from _under("Worth a look", [*_accepted_lines(card.accepted), *card.doubts])
    for section in card.sections:
        lines = [f"{share(line.share):>4}  {told(line)}" for line in section.lines]
        yield from _under(f"{section.title} ({section.count})", lines)
    yield from _under("Also seen", card.notes)
    if card.is_unseen:
        yield from ("", "No game showed what its text does.")
    yield from _under("When it was offered", card.offers)
    if card.moment:
        yield from _under(f"From a game: {card.moment.title.lower()}", card.moment.lines)


def moments_story(name: str, moments: Sequence[Moment]) -> list[str]:
    if not moments:
        return [
            f"{name} was not seen at work in this game.",
            "It may have been held or kept: the replay without --card tells every move.",
        ]
    opening = f"{name} at work, {times(len(moments))}."
    return [opening, *(line for moment in moments for line in _under(moment.title, moment.lines))]


def _under(title: str, lines: Sequence[str]) -> list[str]:
    return ["", title, *(f"  {line}" for line in lines)] if lines else []
