"""From the sums of a playtest to its figures, in the shape that `--json` prints."""

from collections import Counter

from designkit.analysis import metrics, wins
from designkit.analysis.findings import CARD_RISK, SMALLEST_IMPACT, Result, find
from designkit.analysis.stats import Estimate, mean_estimate, normal_limit, quantile, rate
from designkit.engine.match import UNFINISHED
from designkit.project import Mode, Project
from designkit.simulation.measuring.impact import impact
from designkit.simulation.measuring.study import taking_questions
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import GameSetup


def summarise(
    project: Project, mode: Mode, setup: GameSetup, tally: Tally, skill: dict[str, Result] | None = None
) -> Result:
    games, outcomes = tally.games, tally.outcomes
    measured = metrics.measure(setup, tally, also=mode.goals)
    made = tally.decisions["made"]
    lengths = [turns for turns in tally.examples if isinstance(turns, int)]
    together = wins.cooperative(outcomes) and tally.endings[UNFINISHED] < games
    result = {
        "game": project.title,
        "mode": mode.name or None,
        "games": games,
        "players": setup.players,
        "win_rate": measured["win_rate"].value,
        "cooperative": together,
        "ties": 0.0 if together else wins.tied_games(outcomes) / games,
        "turns": {
            "mean": measured["turns"].value,
            "interval": measured["turns"].interval,
            "median": quantile(tally.turns, 0.5),
            "p10": quantile(tally.turns, 0.1),
            "p90": quantile(tally.turns, 0.9),
            "limit": setup.turn_limit,
            "histogram": [[turns, count / games] for turns, count in sorted(tally.turns.items())],
        },
        "decisions": {
            "per_game": made / games,
            "options": tally.decisions["options"] / made if made else None,
            "forced": tally.decisions["forced"] / games,
        },
        "endings": {reason: count / games for reason, count in tally.endings.most_common()},
        "tracked": {
            name: total / games for (name, power), total in sorted(tally.tracked.items()) if power == 1
        },
        "seats": [
            {"seat": seat, **_rated(estimate), **_score(tally, seat)}
            for seat, estimate in wins.win_rates(outcomes, wins.seat_shares).items()
        ],
        "sides": {side: _rated(rate) for side, rate in wins.win_rates(outcomes, wins.side_shares).items()},
        "bots": {bot: _rated(rate) for bot, rate in wins.bot_rates(outcomes).items()},
        "leads": _leads(tally.leads) if not together else None,
        "skill": skill or None,
        "cards": _cards(project, tally, setup.players if together else 1),
        "metrics": {
            name: {"value": each.value, "interval": each.interval} for name, each in measured.items()
        },
        "goals": metrics.judge(measured, mode.goals),
        "examples": {
            "shortest": {"game": tally.examples[min(lengths)], "turns": min(lengths)} if lengths else None,
            "longest": {"game": tally.examples[max(lengths)], "turns": max(lengths)} if lengths else None,
            "unfinished": {"game": k, "turns": setup.turn_limit}
            if (k := tally.examples.get(UNFINISHED))
            else None,
        },
    }
    result["findings"] = find(result, tally, taking_questions(tally))
    return result


def _rated(estimate: Estimate) -> Result:
    return {"win_rate": estimate.value, "interval": estimate.interval}


def _score(tally: Tally, seat: int) -> Result:
    if not tally.scores[seat, 0]:
        return {"score": None, "score_interval": None}
    score = mean_estimate(*(tally.scores[seat, power] for power in range(3)))
    return {"score": score.value, "score_interval": score.interval}


def _leads(leads: Counter[str]) -> Result | None:
    if not leads["games with a leader"]:
        return None
    held = rate(leads["and won"], leads["led at half time"]) if leads["led at half time"] else None
    return {
        "changes": leads["changes"] / leads["games"],
        "half_time_leader_wins": held and held.value,
        "interval": held and held.interval,
        "games": leads["games"],
    }


def _cards(project: Project, tally: Tally, scale: int) -> list[Result]:
    picks: dict[int, dict[str, float]] = {}
    for (design, question), offers in sorted(tally.offered.items()):
        picks.setdefault(design, {})[question] = tally.picked[design, question] / offers
    designs = project.designs
    chosen = [impact(tally.choices, index, scale) for index in range(len(designs))]
    impacts = [each or impact(tally.draws, index, scale) for index, each in enumerate(chosen)]
    reach, limit = normal_limit(), normal_limit(CARD_RISK, sum(each is not None for each in impacts))
    return [
        {
            "name": design.name or design.label,
            "list": design.list_id,
            "row": design.row,
            "count": design.count,
            "picks": picks.get(index, {}),
            "impact": each and each.size,
            "interval": each and [each.size - reach * each.error, each.size + reach * each.error],
            "by": each and ("choice" if chosen[index] else "draw"),
            "clear": bool(each and abs(each.size) > max(limit * each.error, SMALLEST_IMPACT)),
        }
        for index, (design, each) in enumerate(zip(designs, impacts, strict=True))
    ]


def skill_against_random(bot: str, tally: Tally, all_random: Tally | None) -> Result:
    """One such bot among random players; or, where all play together, a whole table of each."""
    if all_random is not None:
        fair = wins.won_games(all_random.outcomes) / all_random.games
        won = rate(wins.won_games(tally.outcomes), tally.games)
    else:
        fair = wins.won_games(tally.outcomes) / tally.games / len(next(iter(tally.outcomes)).bots)
        won = wins.bot_rates(tally.outcomes)[bot]
    return {**_rated(won), "random": fair, "games": tally.games}
