"""From a playtest to the plain data that `--json` prints."""

from designkit.analysis.cooperative.to_json import cooperation_json
from designkit.analysis.evidence import Suspense, Unreached
from designkit.analysis.goals import JudgedGoal
from designkit.analysis.metrics.choices import Choices
from designkit.analysis.metrics.leads import Leads
from designkit.analysis.stats import Estimate
from designkit.analysis.summary import CardStats, Finding, Playtest
from designkit.results import (
    CardFigures,
    DecidedFigures,
    FindingText,
    GoalFigures,
    Interval,
    LeadFigures,
    PlaytestResult,
    UnreachedParts,
    WinFigures,
)


def playtest_json(playtest: Playtest) -> PlaytestResult:
    length, decisions, turns = playtest.length, playtest.decisions, playtest.metrics["turns"]
    evidence, trust = playtest.evidence, playtest.trust
    result: PlaytestResult = {
        "unplayed": [
            {"name": playtest.project.designs[index].label, "text": text}
            for index, texts in playtest.setup.unplayed.items()
            for text in texts
        ],
        "trust": {"verdict": trust.verdict, "text": trust.with_flags} if trust else None,
        "game": playtest.project.title,
        "mode": playtest.mode.name or None,
        "games": playtest.games,
        "players": playtest.players,
        "win_rate": playtest.metrics["win_rate"].value,
        "cooperative": playtest.cooperative,
        "cooperation": cooperation_json(playtest, evidence.cooperation) if evidence.cooperation else None,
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
            bot: {**_wins(skill.wins), "random": skill.fair, "games": skill.played}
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
        "findings": list(map(_finding, playtest.findings)),
        "choices": [
            {"question": each.question, "option": each.option, "rate": each.rate}
            for each in playtest.tally[Choices].rates()
        ],
        "questions": [
            {"question": question, "worth": worth.size, "interval": worth.estimate.interval}
            for question, worth in evidence.questions.items()
        ],
        "decided": _decided(evidence.suspense) if evidence.suspense else None,
        "unreached": _unreached(playtest),
        "left_out": evidence.notes,
        "people": playtest.people,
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
        "fair_cost": card.fair_cost,
        "off_curve": card.off_curve,
    }


def _finding(finding: Finding) -> FindingText:
    return {
        "kind": finding.kind,
        "subject": finding.subject,
        "text": finding.text,
        "advice": f"{finding.advice} To test it: {finding.compare}" if finding.compare else finding.advice,
        "leads": finding.leads,
        "size": _value(finding.size),
        "interval": _interval(finding.size),
        "games": list(finding.games),
        "turn": finding.turn,
        "changes": [change.label for change in finding.changes],
        "bots": finding.bots,
        "replay": finding.replay or None,
        "compare": finding.compare or None,
    }


def _decided(suspense: Suspense) -> DecidedFigures:
    return {"after": suspense.decided, "favourite_wins": [won.value for won in suspense.favourite_wins]}


def _unreached(playtest: Playtest) -> UnreachedParts:
    found = playtest.evidence.unreached or Unreached(0, [], [], [])
    return {
        "cards": found.cards,
        "endings": list(found.endings),
        "options": [{"question": question, "option": option} for question, option in playtest.never_chosen],
        "settings": list(found.settings),
        "lines": [{"file": each.file, "first": each.first, "last": each.last} for each in found.lines],
    }


def _goal(goal: JudgedGoal) -> GoalFigures:
    return {
        "metric": goal.metric,
        "goal": str(goal.range),
        "value": goal.value,
        "interval": _interval(goal.estimate),
        "verdict": goal.verdict,
    }
