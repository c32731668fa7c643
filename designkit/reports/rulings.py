"""What `compare --rulings` found, in words."""

from collections.abc import Sequence
from pathlib import Path

from designkit.analysis.findings.broken_rules import unplayed_text
from designkit.analysis.rulings import LENGTH, SHARE, VERDICTS, Shift, TriedChoice, Verdict, WeighedRuling
from designkit.analysis.stats import in_100, percent
from designkit.analysis.summary import Playtest
from designkit.project.changes.in_memory import inline_toml
from designkit.project.translations import capital
from designkit.reports.balancing import variant_json
from designkit.reports.playtests import CAVEAT, heading, played_by, trust_words
from designkit.reports.terminal import several, wrapped
from designkit.results import ChoiceEffect, CompareResult

MOST_EFFECTS = 3
HEADINGS: dict[Verdict, str] = {
    "changes": "These change the game",
    "unclear": "Too few games to tell",
    "little": "These make little difference",
    "none": "These changed no game",
}
_SUBJECTS = {
    "win_rate": "somebody wins",
    "ties": "there is a tie in",
    "seat": "seat {} wins",
    "side": "{} wins",
    "endings": "“{}” ends",
}


def by_verdict(weighed: Sequence[WeighedRuling]) -> list[tuple[Verdict, list[WeighedRuling]]]:
    groups = [(verdict, [each for each in weighed if each.verdict == verdict]) for verdict in VERDICTS]
    return [group for group in groups if group[1]]


def shift_words(shift: Shift) -> str:
    family, _, part = shift.metric.partition(".")
    if family == "turns":
        places = 0 if abs(shift.size.value) >= 10 else 1
        return f"a game takes {shift.after:,.{places}f} turns, not {shift.before:,.{places}f}"
    if family == "impact":
        return f"{part} wins {in_100(shift.size.value)}"
    subject = (
        "the turn limit stops" if shift.metric == "endings.unfinished" else _SUBJECTS[family].format(part)
    )
    return f"{subject} {percent(shift.after)} of games, not {percent(shift.before)}"


def effect_words(tried: TriedChoice) -> str:
    if tried.verdict == "none":
        name = tried.change.target
        return f"Every game went as before. The case never came up, or the rules ignore self.options.{name}."
    if tried.verdict == "little":
        wins = f"{SHARE * 100:.0f} games in 100"
        return f"The length moves by under {percent(LENGTH)}, and wins and endings by under {wins}."
    if tried.verdict == "unclear":
        return f"It seems that {shift_words(tried.doubts[0])}, but that may be luck."
    largest: dict[str, Shift] = {}  # one seat's gain is another's loss, and likewise for sides and endings
    for shift in tried.effects:
        family = shift.metric.partition(".")[0]
        family = {"impact": shift.metric, "win_rate": "endings"}.get(family, family)
        if family not in largest or shift.metric == "endings.unfinished":
            largest[family] = shift
    text = "; ".join(map(shift_words, [*largest.values()][:MOST_EFFECTS]))
    is_name = tried.effects[0].metric.startswith(("impact.", "side."))
    return (text if is_name else capital(text)) + "."


def answer_words(weighed: WeighedRuling, value: object) -> str:
    return f"“{weighed.ruling.wording(value).rstrip('.')}”"


def rulings_advice(base: Playtest, weighed: Sequence[WeighedRuling]) -> str:
    verdicts = [each.verdict for each in weighed]
    changing, unclear = verdicts.count("changes"), verdicts.count("unclear")
    said = [f"Of {several(len(weighed), 'ruling')} with choices,"]
    if changing:
        first = weighed[0].tried[0].change
        said += [
            f"{changing} clearly {'changes' if changing == 1 else 'change'} the game.",
            "Decide on such a ruling before you act on a playtest.",
            "To take another answer, write it under [options] in game.toml,",
            f"as in {first.target} = {inline_toml(first.values[0])}.",
        ]
    else:
        said.append("none clearly changes the game.")
    if unclear:
        more = f"--games {4 * base.games}" + (" and more --learners" if "learner" in base.bots else "")
        said.append(f"For {unclear}, these were too few games to tell: try {more}.")
    return " ".join(said)


def limits_words(base: Playtest) -> str:
    fixed = sum(not ruling.choices for ruling in base.project.rulings)
    untried = f" Those with only an answer ({fixed}) cannot be tried." if fixed else ""
    return f"Each ruling was changed alone.{untried} A change in one card's worth shows only if it is large."


def unplayed_notes(base: Playtest) -> list[str]:
    return [f"{each.text} {each.advice}" for each in unplayed_text(base)]


def rulings_result(
    base: Playtest, weighed: Sequence[WeighedRuling], warnings: list[str], path: Path
) -> CompareResult:
    others = (variant_json(t.change.label, t.playtest, t.shifts) for each in weighed for t in each.tried)
    return {
        "rulings": [
            {
                "name": each.ruling.name,
                "question": each.ruling.question,
                "in_force": each.in_force,
                "verdict": each.verdict,
                "choices": list(map(_choice_effect, each.tried)),
            }
            for each in weighed
        ],
        "variants": [variant_json("unchanged", base, []), *others],
        "best": "unchanged",
        "advice": rulings_advice(base, weighed),
        "warnings": warnings,
        "files": [str(path)],
    }


def _choice_effect(tried: TriedChoice) -> ChoiceEffect:
    label, value = tried.change.label, tried.change.values[0]
    return {"label": label, "value": value, "verdict": tried.verdict, "text": effect_words(tried)}


def rulings_summary(base: Playtest, weighed: Sequence[WeighedRuling]) -> str:
    lines = [f"{heading(base)}: {several(base.players, 'player')}; for each choice, {played_by(base)}"]
    number = 0
    for verdict, group in by_verdict(weighed):
        lines += ["", HEADINGS[verdict]]
        for each in group:
            number += 1
            asked = f"{each.ruling.question} Now: {answer_words(each, each.in_force)}."
            lines += wrapped(f"{number:>3}. ", asked)
            for tried in each.tried:
                other = f"{answer_words(each, tried.change.values[0])} ({tried.change.label})"
                lines += wrapped("       ", f"With {other}: {effect_words(tried)}")
    closing = (rulings_advice(base, weighed), limits_words(base), trust_words(base))
    return "\n".join([*lines, "", *wrapped("", *closing), CAVEAT])
