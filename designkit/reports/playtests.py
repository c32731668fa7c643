"""A playtest in words, for the terminal and the HTML report."""

from collections.abc import Sequence
from typing import NamedTuple

from designkit.analysis.goals import JudgedGoal
from designkit.analysis.metrics import format_metric
from designkit.analysis.stats import Estimate, percent
from designkit.analysis.summary import Finding, Playtest

MOST_OF_A_KIND = 3
CAVEAT = "Bots are not people: take a finding as something to watch for at the table."


class WinRow(NamedTuple):
    name: str
    wins: Estimate
    score: Estimate | None = None


def heading(playtest: Playtest) -> str:
    return playtest.project.title + (f" ({playtest.mode.name})" if playtest.mode.name else "")


def played_by(playtest: Playtest) -> str:
    return f"{playtest.games:,} games by {' and '.join(playtest.bots)} bots, seed {playtest.seed}"


def leading(findings: Sequence[Finding]) -> tuple[list[Finding], list[Finding]]:
    """The worst few findings of each kind, and the rest, so that many of one kind do not hide the others."""
    first: list[Finding] = []
    rest: list[Finding] = []
    for finding in findings:
        enough = sum(other.kind == finding.kind for other in first) >= MOST_OF_A_KIND
        (rest if enough and finding.kind != "goal" else first).append(finding)
    return first, rest


def figures(playtest: Playtest) -> list[tuple[str, str]]:
    """The main figures as labelled sentences."""
    turns, decisions, won = playtest.metrics["turns"], playtest.decisions, playtest.metrics["win_rate"]
    usual = f"8 games in 10 take {_usual_length(playtest)}"
    rows = [
        ("Length", f"{turns.value:.1f} turns ({_span(turns, '.1f')}); {usual}"),
        ("Endings", _endings(playtest)),
        ("Won", percent(won.value)) if playtest.cooperative else ("Ties", percent(playtest.ties)),
    ]
    if decisions.made:
        made = f"{decisions.per_game:.1f} a game, among {decisions.mean_options:.1f} options"
        rows.append(("Choices", f"{made}; {percent(decisions.forced_share)} are forced"))
    if leads := playtest.leads:
        held = leads.half_time_leader_wins
        half_time = f"; the leader at half-time wins {percent(held.value)}" if held else ""
        rows.append(("Lead", f"changes {leads.changes_per_game:.1f} times a game{half_time}"))
    for bot, skill in playtest.skill.items():
        who = f"a table of {bot} bots" if playtest.cooperative else f"one {bot} bot among random players"
        wins = f"{percent(skill.wins.value)} ({_span(skill.wins, '.0%')})"
        rows.append(("Skill", f"{who} wins {wins}; random play wins {percent(skill.random)}"))
    for name, mean in playtest.tracked.items():
        rows.append(("Tracked", f"{name}: {format_metric(f'tracked.{name}', mean)} a game"))
    return rows + [("Goal", goal_words(goal)) for goal in playtest.goals]


def goal_words(goal: JudgedGoal) -> str:
    name = goal.metric
    words = f"{name} {goal.range}: {goal.verdict}, at {format_metric(name, goal.value)}"
    if goal.estimate is None:
        return words
    return f"{words} ({' to '.join(format_metric(name, end) for end in goal.estimate.interval)})"


def seat_rows(playtest: Playtest) -> list[WinRow]:
    return [WinRow(f"Seat {seat}", wins, playtest.score(seat)) for seat, wins in playtest.seats.items()]


def side_rows(playtest: Playtest) -> list[WinRow]:
    return [WinRow(side, wins) for side, wins in playtest.sides.items()]


def bot_rows(playtest: Playtest) -> list[WinRow]:
    """Empty if all the bots are of one kind."""
    rows = [WinRow(bot, wins) for bot, wins in playtest.bots.items()]
    return rows if len(rows) > 1 else []


def players_table(playtests: Sequence[Playtest]) -> list[list[str]]:
    rows = [["Players", "Turns", "8 in 10 take", "Ties", "Seat gap", "Wins by seat", "Endings"]]
    for playtest in playtests:
        gap = playtest.metrics.get("seat_gap")
        rows.append(
            [
                str(playtest.players),
                f"{playtest.metrics['turns'].value:.1f}",
                _usual_length(playtest),
                percent(playtest.ties),
                percent(gap.value) if gap else "",
                " ".join(f"{wins.value:.0%}" for wins in playtest.seats.values()),
                _endings(playtest),
            ]
        )
    return rows


def playtest_summary(playtest: Playtest, replay: str) -> str:
    lines = [f"{heading(playtest)}: {playtest.players} players, {played_by(playtest)}"]
    lines += ["", "Findings", *_finding_lines(playtest), "", *aligned(figures(playtest))]
    rows = [["", "Wins", "95% interval", "Score", "95% interval"]]
    for name, wins, score in [*seat_rows(playtest), *side_rows(playtest), *bot_rows(playtest)]:
        scored = [f"{score.value:.2f}", _span(score, ".2f")] if score else ["", ""]
        rows.append([name, f"{wins.value:.1%}", _span(wins, ".1%"), *scored])
    examples = [f"{kind} {example.game}" for kind, example in playtest.examples.items() if example]
    lines += ["", *aligned(rows), "", f"To see game K ({', '.join(examples)}): {replay}", CAVEAT]
    return "\n".join(lines)


def tables_summary(playtests: Sequence[Playtest]) -> str:
    """For a range of players."""
    lines = [f"{heading(playtests[0])}: at each table, {played_by(playtests[0])}", "", "Findings"]
    lines += [line for each in playtests for line in _finding_lines(each, f"{each.players} players: ")]
    return "\n".join([*lines, "", *aligned(players_table(playtests)), "", CAVEAT])


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _span(estimate: Estimate, style: str) -> str:
    return f"{estimate.low:{style}} to {estimate.high:{style}}"


def _usual_length(playtest: Playtest) -> str:
    return f"{playtest.length.quantile(0.1)} to {playtest.length.quantile(0.9)}"


def _endings(playtest: Playtest) -> str:
    return ", ".join(f"{reason} {percent(share)}" for reason, share in playtest.endings.items())


def _finding_lines(playtest: Playtest, prefix: str = "") -> list[str]:
    first, rest = leading(playtest.findings)
    lines, advised = [], set()
    for finding in first:
        lines.append(f"  * {prefix}{finding.text}")
        if finding.advice not in advised and not prefix:
            lines.append(f"    {finding.advice}")
            advised.add(finding.advice)
    if rest:
        lines.append(f"  * {prefix}The report has {len(rest)} more like these.")
    return lines or [f"  {prefix}Nothing stands out."]
