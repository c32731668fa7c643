"""From a playtest to the plain data that `--json` prints."""

from designkit.analysis.goals import JudgedGoal
from designkit.analysis.metrics.leads import Leads
from designkit.analysis.stats import Estimate
from designkit.analysis.summary import CardStats, Playtest
from designkit.results import CardFigures, GoalFigures, Interval, LeadFigures, PlaytestResult, WinFigures


def playtest_json(playtest: Playtest) -> PlaytestResult:
    length, decisions, turns = playtest.length, playtest.decisions, playtest.metrics["turns"]
    result: PlaytestResult = {
        "game": playtest.project.title,
        "mode": playtest.mode.name or None,
        "games": playtest.games,
        "players": playtest.players,
        "win_rate": playtest.metrics["win_rate"].value,
        "cooperative": playtest.cooperative,
        "ties": playtest.ties,
        "turns": {
            "mean": turns.value,
            "interval": turns.interval,
            "median": length.quantile(0.5),
            "p10": length.quantile(0.1),
            "p90": length.quantile(0.9),
            "limit": playtest.setup.turn_limit,
            "histogram": length.histogram(),
        },
        "decisions": {
            "per_game": decisions.per_game,
            "options": decisions.mean_options,
            "forced": decisions.forced / decisions.games,
        },
        "endings": playtest.endings,
        "tracked": playtest.tracked,
        "seats": [
            {
                "seat": seat,
                **_wins(wins),
                "score": _value(playtest.score(seat)),
                "score_interval": _interval(playtest.score(seat)),
            }
            for seat, wins in playtest.seats.items()
        ],
        "sides": {side: _wins(wins) for side, wins in playtest.sides.items()},
        "bots": {bot: _wins(wins) for bot, wins in playtest.bots.items()},
        "leads": _leads(playtest.leads) if playtest.leads else None,
        "skill": {
            bot: {**_wins(skill.wins), "random": skill.random, "games": skill.games}
            for bot, skill in playtest.skill.items()
        }
        or None,
        "cards": list(map(_card, playtest.cards)),
        "metrics": {
            name: {"value": each.value, "interval": each.interval} for name, each in playtest.metrics.items()
        },
        "goals": list(map(_goal, playtest.goals)),
        "examples": {
            kind: {"game": example.game, "turns": example.turns} if example else None
            for kind, example in playtest.examples.items()
        },
        "findings": [
            {"kind": each.kind, "subject": each.subject, "text": each.text, "advice": each.advice}
            for each in playtest.findings
        ],
        "seed": playtest.seed,
    }
    if playtest.interrupted:
        result["interrupted"] = True
    return result


def _value(estimate: Estimate | None) -> float | None:
    return estimate.value if estimate else None


def _interval(estimate: Estimate | None) -> Interval | None:
    return estimate.interval if estimate else None


def _wins(wins: Estimate) -> WinFigures:
    return {"win_rate": wins.value, "interval": wins.interval}


def _leads(leads: Leads) -> LeadFigures:
    return {
        "changes": leads.changes_per_game,
        "half_time_leader_wins": _value(leads.half_time_leader_wins),
        "interval": _interval(leads.half_time_leader_wins),
        "games": leads.games,
    }


def _card(card: CardStats) -> CardFigures:
    return {
        "name": card.name,
        "list": card.design.list_id,
        "row": card.design.row,
        "count": card.design.count,
        "picks": card.picks,
        "impact": _value(card.impact),
        "interval": _interval(card.impact),
        "by": card.by,
        "clear": card.clear,
    }


def _goal(goal: JudgedGoal) -> GoalFigures:
    return {
        "metric": goal.metric,
        "goal": str(goal.range),
        "value": goal.value,
        "interval": _interval(goal.estimate),
        "verdict": goal.verdict,
    }
