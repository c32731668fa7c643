"""A finding's advice: the change that was seen to help, or else an idea that is marked as untried."""

from dataclasses import replace

from designkit.analysis.evidence import Remedy, Trial
from designkit.analysis.findings.difficulty import TOO_EASY, TOO_HARD
from designkit.analysis.stats import normal_limit, percent
from designkit.analysis.summary import Finding, Playtest


def with_advice(finding: Finding, playtest: Playtest) -> Finding:
    """For a finding about balance, whose own advice is only an idea unless it has its changes already."""
    if finding.changes:
        return finding
    if not (finding.advice and finding.fault and (remedy := playtest.evidence.remedies.get(finding.fault))):
        return replace(finding, advice=_untried(finding.advice))
    if best := remedy.best:
        games = f"{best.games:,} fresh games"
        if best.others:
            games += f", with the other card{'s' * (best.others > 1)} named here also changed"
        advice = f"Try {best.words}. In {games}, {_outcome(finding.fault[0], remedy, best)}."
        if best.wins is not None:
            advice += _new_difficulty(playtest.metrics["win_rate"].value, best.wins)
        return replace(finding, advice=advice.replace(".”. In", ".” In"), changes=[best.change], tool="")
    if not (tried := "; ".join(trial.words for trial in remedy.tried if trial.after)):
        return replace(finding, advice=_untried(finding.advice))
    return replace(
        finding, advice=f"Nothing that was tried clearly helped ({tried}). {_untried(finding.advice)}"
    )


def _untried(idea: str) -> str:
    return idea and f"An untried idea: {idea[0].lower()}{idea[1:]}"


def _outcome(kind: str, remedy: Remedy, trial: Trial) -> str:
    before, after = remedy.before, trial.after.size if trial.after else 0
    if kind == "stalls":
        return f"that cut the stalls from {percent(before)} of games to {percent(after)}"
    if before == -1:
        return "it could then be played"
    what = "its edge" if before > 0 else "its loss" if kind == "dead" else "its shortfall"
    what = {
        "combo": "what the pair adds",
        "crowding": "the loss from playing that card",
        "decider": "the gap",
    }.get(kind, what)
    left = round(100 * after * (1 if before > 0 else -1))
    cut = f"that cut {what} from {abs(before) * 100:.0f} games in 100 to {left if left > 0 else 'none'}"
    reach = round(100 * normal_limit() * trial.after.error) if trial.after else 0
    return cut + f", give or take {reach}" * (reach > 0)


def _new_difficulty(before: float, after: float) -> str:
    won = f"players then won {percent(after)} of games, where now they win {percent(before)}"
    way = "harder" if after > max(before, TOO_EASY) else "easier" if after < min(before, TOO_HARD) else ""
    return f" But the {won}, so also make the game {way} in another way." if way else f" The {won}."
