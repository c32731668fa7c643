"""What a designer should know about a playtest, in plain words, worst first."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from designkit.analysis import wins
from designkit.analysis.metrics import shown
from designkit.analysis.stats import normal_limit, rate
from designkit.engine.match import UNFINISHED
from designkit.simulation.measuring.tally import Tally

# In a fair game, the chance of any false finding about seats or sides, and about cards: under 1 in 20 in all.
SEAT_RISK = 0.02
CARD_RISK = 0.02
SMALLEST_ADVANTAGE = 0.01
SMALLEST_IMPACT = 0.02
FEWEST_GAMES = 30

Result = dict[str, Any]


@dataclass(frozen=True)
class Finding:
    weight: float  # about 1 for what spoils a game
    kind: str
    subject: str | int | None
    text: str
    advice: str


def find(result: Result, tally: Tally, taking: Collection[str]) -> list[Result]:
    found = [*_unfinished(result, tally), *_goals(result)]
    if tally.games >= FEWEST_GAMES:
        found += [*_fairness(result, tally), *_cards(result), *_ignored(result, tally, taking)]
        found += [*_outcomes(result), *_pace(result), *_skill(result)]
    found.sort(key=lambda finding: -finding.weight)
    return [{"kind": f.kind, "subject": f.subject, "text": f.text, "advice": f.advice} for f in found]


def percent(share: float) -> str:
    whole = f"{share:.0%}"
    return f"{share:.1%}" if (0 < share < 0.095) or (whole == "100%" and share < 1) else whole


def _unfinished(result: Result, tally: Tally) -> Iterator[Finding]:
    if count := tally.endings[UNFINISHED]:
        yield Finding(
            1 + 5 * count / tally.games,
            "unfinished",
            None,
            f"{count:,} of {tally.games:,} games had not ended after {result['turns']['limit']:,} turns.",
            f"Replay game {tally.examples[UNFINISHED]} to see where it stalls, and add a rule that ends it.",
        )


def _goals(result: Result) -> Iterator[Finding]:
    for goal in result["goals"]:
        name = goal["metric"]
        value = f"{name} is {shown(name, goal['value'])}, and the goal is {goal['goal']}"
        if goal["verdict"] == "missed":
            yield Finding(
                1, "goal", name, f"Goal missed: {value}.", "`designkit tune` looks for counts that meet it."
            )
        elif goal["verdict"] == "unclear":
            advice = "Play more games to settle it." if goal["interval"] else "This game has no such figure."
            yield Finding(0.05, "goal", name, f"Too close to call: {value}.", advice)


def _fairness(result: Result, tally: Tally) -> Iterator[Finding]:
    seats = {seat["seat"]: seat["win_rate"] for seat in result["seats"]}
    sides = {side: rated["win_rate"] for side, rated in result["sides"].items()}
    limit = normal_limit(SEAT_RISK, len(seats) + len(sides))
    groups: list[tuple[str, dict[Any, float], wins.Shares]] = [
        ("seat", seats, wins.seat_shares),
        ("side", sides, wins.side_shares),
    ]
    for kind, rates, shares in groups:
        for who, won in rates.items():
            above, error = wins.advantage(tally.outcomes, shares, who)
            # Of two, one's advantage is the other's handicap, and need not be said twice.
            if abs(above) > max(limit * error, SMALLEST_ADVANTAGE) and (above > 0 or len(rates) > 2):
                advice = (
                    f"Give the other {kind}s something to make up for it, such as a card or a point."
                    if above > 0
                    else f"Give this {kind} a head start, such as an extra card or a point."
                )
                text = f"{kind.title()} {who} wins {percent(won)} of games (fair is {percent(won - above)})."
                yield Finding(
                    2 * abs(above) / (won - above) * (1 if above > 0 else 0.9), kind, who, text, advice
                )


def _cards(result: Result) -> Iterator[Finding]:
    for card in result["cards"]:
        if card["clear"]:
            size, got = card["impact"], "Taking" if card["by"] == "choice" else "Drawing"
            way = "raises" if size > 0 else "lowers"
            yield Finding(
                abs(size) * (3 if size > 0 else 2),
                "card",
                card["name"],
                f"{got} {card['name']} {way} the chance of winning by {abs(size) * 100:.0f} points.",
                "If it is not meant to be this strong, weaken it, make it cost more or give it a counter."
                if size > 0
                else "If it is not meant to be a dud, strengthen it, or give it a second use.",
            )


def _ignored(result: Result, tally: Tally, taking: Collection[str]) -> Iterator[Finding]:
    if set(result["bots"]) == {"random"}:
        return
    for index, card in enumerate(result["cards"]):
        offers = sum(tally.offered[index, question] for question in taking)
        picked = sum(tally.picked[index, question] for question in taking)
        if offers and rate(picked, offers).high < 0.02:
            text = f"{card['name']} is almost never taken: {picked:,} times in {offers:,} offers."
            yield Finding(0.2, "ignored", card["name"], text, "Make it cheaper or stronger, or cut it.")


def _outcomes(result: Result) -> Iterator[Finding]:
    low, high = result["metrics"]["win_rate"]["interval"]
    won, ties = result["win_rate"], result["ties"]
    if result["cooperative"]:
        if high < 0.15 or low > 0.9:
            advice = f"People may do otherwise, but try making it {'easier' if won < 0.5 else 'harder'}."
            yield Finding(0.6, "difficulty", None, f"The players win {percent(won)} of games.", advice)
        return
    if (lost := 1 - won - result["endings"].get(UNFINISHED, 0)) > 0.1:
        yield Finding(
            lost, "no winner", None, f"Nobody wins {percent(lost)} of games.", "Add a rule that names one."
        )
    if rate(ties * result["games"], result["games"]).low > 0.1:
        yield Finding(
            1.5 * ties, "ties", None, f"{percent(ties)} of games end in a tie.", "Add a tie-breaker."
        )
    leads = result["leads"]
    if leads and leads["interval"] and leads["interval"][0] > 0.85:
        text = f"The leader at half-time wins {percent(leads['half_time_leader_wins'])} of games."
        yield Finding(0.5, "runaway", None, text, "Let later turns score more, or help whoever is behind.")


def _pace(result: Result) -> Iterator[Finding]:
    turns, decisions = result["turns"], result["decisions"]
    if turns["p90"] > max(3 * turns["p10"], turns["p10"] + 10) and turns["p90"] < turns["limit"]:
        text = f"Length varies widely: 8 games in 10 take {turns['p10']} to {turns['p90']} turns."
        yield Finding(0.3, "length", None, text, "Add a clock, such as a deck that runs out.")
    if not decisions["per_game"]:
        yield Finding(
            0.8, "choices", None, "The players never make a decision.", "Ask them with player.choose(…)."
        )
    elif (forced := decisions["forced"] / decisions["per_game"]) > 0.5:
        text = f"In {percent(forced)} of decisions there is only one option."
        yield Finding(forced / 2, "choices", None, text, "Give players more cards, or more ways to use them.")


def _skill(result: Result) -> Iterator[Finding]:
    if not result["skill"]:
        return
    bot, best = max(result["skill"].items(), key=lambda each: each[1]["win_rate"])
    if best["games"] >= 200 and best["interval"][1] < best["random"] + 0.15 * (1 - best["random"]):
        yield Finding(
            0.5,
            "luck",
            None,
            f"Luck may decide the game: the {bot} wins {percent(best['win_rate'])} of games, "
            f"where random play wins {percent(best['random'])}.",
            "Check with --skill search. If that does no better, let choices count for more.",
        )
