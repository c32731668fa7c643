"""A playtest in words, for the terminal and the HTML report."""

from collections.abc import Sequence
from typing import NamedTuple

from designkit.analysis.evidence import Unreached
from designkit.analysis.findings.all_clear import all_clear
from designkit.analysis.goals import JudgedGoal
from designkit.analysis.metrics import format_metric, format_range, metric_title
from designkit.analysis.metrics.choices import Choices, OptionRate
from designkit.analysis.stats import Estimate, percent
from designkit.analysis.summary import Finding, Playtest
from designkit.reports import cooperative
from designkit.reports.people import people_line
from designkit.reports.terminal import aligned, first_few, several, wrapped
from designkit.simulation.setup import Lineup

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
    """Those that lead, and the rest."""
    return [each for each in findings if each.leads], [each for each in findings if not each.leads]


def trust_words(playtest: Playtest, flags: bool = True) -> str:
    """How far to trust the bots, whichever they are, and which checks were left out."""
    if playtest.trust:
        words = playtest.trust.with_flags if flags else playtest.trust.text
    elif set(playtest.bots) == {"random"}:
        words = "Random bots do not try to win. The learner does, and also hunts for exploits."
    elif not Lineup(tuple(playtest.bots)).learns:
        words = "These figures hold for play like that of your bots. The learner also hunts for exploits."
    else:
        words = ""
    return " ".join(filter(None, [words, *playtest.evidence.notes]))


def unread_warnings(playtests: Sequence[Playtest]) -> list[str]:
    unread = list(dict.fromkeys(name for each in playtests for name in each.evidence.unread))
    remedy = "It reads cards, piles, players, numbers and words, and lists, dicts and objects made of those."
    return [f"The learner cannot read {first_few(unread)}, and so may play badly. {remedy}"] if unread else []


def decided_words(playtest: Playtest) -> str:
    if (suspense := playtest.evidence.suspense) is None or playtest.cooperative:
        return ""
    half = f"the favourite at half-time wins {percent(suspense.favourite_wins[5].value)}"
    if suspense.decided is None:
        return f"only at the end; {half}"
    return f"{f'after {suspense.decided:.0%} of the game' if suspense.decided else 'from the start'}; {half}"


def unreached_words(playtest: Playtest) -> list[tuple[str, str]]:
    """What no game came to, apart from lines of the rules."""
    found = playtest.evidence.unreached or Unreached(0, [], [], [])
    parts = {
        "Never came up for": found.cards,
        "Never ended by": found.endings,
        "Never chosen": [f"“{option}” at “{question}”" for question, option in playtest.never_chosen],
        "Never used": found.settings,
        "Unread columns": playtest.setup.unread,
    }
    return [(label, first_few(names)) for label, names in parts.items() if names]


def option_rates(playtest: Playtest) -> dict[str, list[OptionRate]]:
    """By question: first those whose worth was measured, the weightiest first."""
    rates: dict[str, list[OptionRate]] = {question: [] for question in playtest.evidence.questions}
    for each in playtest.tally[Choices].rates():
        rates.setdefault(each.question, []).append(each)
    return rates


def figures(playtest: Playtest) -> list[tuple[str, str]]:
    """The main figures as labelled sentences."""
    turns, decisions, won = playtest.metrics["turns"], playtest.decisions, playtest.metrics["win_rate"]
    usual = f"({_span(turns, '.1f')}); 8 games in 10 take {_usual_length(playtest)}"
    rows = [
        ("Length", f"{turns.value:.1f} turns {usual if len(playtest.length.games) > 1 else 'in every game'}"),
        ("Endings", _endings(playtest)),
        ("Won", percent(won.value)) if playtest.cooperative else ("Ties", percent(playtest.ties)),
    ]
    if decisions.made:
        made = f"{decisions.per_game:.1f} a game, among {decisions.mean_options:.1f} options"
        rows.append(("Choices", f"{made}; {percent(decisions.forced_share)} are forced"))
    if decided := decided_words(playtest):
        rows.append(("Decided", decided))
    if leads := playtest.leads:
        held = None if decided else leads.half_time_leader_wins
        half_time = (
            f"; the leader at half-time wins{' or ties' * bool(playtest.ties)} {percent(held.value)}"
            if held
            else ""
        )
        rows.append(("Lead", f"changes {leads.changes_per_game:.1f} times a game{half_time}"))
    for bot, skill in playtest.skill.items():
        if playtest.evidence.cooperation and bot == "learner":
            continue
        who = f"a table of {bot} bots" if playtest.cooperative else f"one {bot} bot among random players"
        wins = f"{percent(skill.wins.value)} ({_span(skill.wins, '.0%')})"
        rows.append(("Skill", f"{who} wins {wins}; random play wins {percent(skill.fair)}"))
    for name, mean in playtest.tracked.items():
        rows.append(("Tracked", f"{name}: {format_metric(f'tracked.{name}', mean)} a game"))
    return rows + [("Goal", goal_words(goal)) for goal in playtest.goals]


def goal_title(goal: JudgedGoal) -> str:
    return f"{metric_title(goal.metric)} {format_range(goal.metric, goal.range)}"


def goal_words(goal: JudgedGoal) -> str:
    name = goal.metric
    words = f"{goal_title(goal)}: {goal.outcome}, at {format_metric(name, goal.value)}"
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
    together = all(each.cooperative for each in playtests)
    fairness = ["Won"] if together else ["Ties", "Gap between seats", "Wins by seat"]
    rows = [["Players", "Turns", "8 in 10 take", *fairness, "Endings"]]
    for playtest in playtests:
        gap = playtest.metrics.get("seat_gap")
        seats = " ".join(f"{wins.value:.0%}" for wins in playtest.seats.values())
        fairness = [percent(playtest.ties), percent(gap.value) if gap else "", seats]
        rows.append(
            [
                str(playtest.players),
                f"{playtest.metrics['turns'].value:.1f}",
                _usual_length(playtest),
                *([percent(playtest.metrics["win_rate"].value)] if together else fairness),
                _endings(playtest),
            ]
        )
    return rows


def playtest_summary(playtest: Playtest, replay: str) -> str:
    lines = [f"{heading(playtest)}: {several(playtest.players, 'player')}, {played_by(playtest)}"]
    lines += [*_trust_lines(playtest), "", "Findings", *finding_lines(playtest)]
    lines += _cooperation_lines(playtest)
    lines += ["", *aligned([*figures(playtest), *_more_figures(playtest)])]
    rows = [["", "Wins", "95% interval", "Score", "95% interval"]]
    for name, wins, score in [*seat_rows(playtest), *side_rows(playtest), *bot_rows(playtest)]:
        scored = [f"{score.value:.2f}", _span(score, ".2f")] if score else ["", ""]
        rows.append([name, f"{wins.value:.1%}", _span(wins, ".1%"), *scored])
    examples = [f"{kind}: game {each.game}" for kind, each in playtest.examples.items() if each]
    which = f" ({'; '.join(examples)})" * (len(playtest.length.games) > 1)
    lines += [] if playtest.cooperative else ["", *aligned(rows)]
    lines += ["", f"To see game K{which}: {replay}", CAVEAT]
    return "\n".join(lines)


def _cooperation_lines(playtest: Playtest) -> list[str]:
    if (found := playtest.evidence.cooperation) is None:
        return []
    lines = ["", cooperative.level_title(found), *aligned(cooperative.level_rows(found))]
    lines += wrapped("  ", *cooperative.mode_lines(found))
    for title, texts in cooperative.sections(playtest, found):
        lines += ["", title, *wrapped("  * ", *texts)]
    return lines


def tables_summary(playtests: Sequence[Playtest]) -> str:
    """For a range of players."""
    lines = [f"{heading(playtests[0])}: at each table, {played_by(playtests[0])}"]
    lines += _trust_lines(min(playtests, key=lambda each: each.trust.verdict if each.trust else "~"))
    lines += ["", "Findings"]
    for each in playtests:
        texts = [finding.text for finding in leading(each.findings)[0]] or [all_clear(each).text]
        lines += wrapped("  * ", *(f"{several(each.players, 'player')}: {text}" for text in texts))
    return "\n".join([*lines, "", *aligned(players_table(playtests)), "", CAVEAT])


def _span(estimate: Estimate, style: str) -> str:
    return f"{estimate.low:{style}} to {estimate.high:{style}}"


def _usual_length(playtest: Playtest) -> str:
    return " to ".join(dict.fromkeys(str(playtest.length.quantile(share)) for share in (0.1, 0.9)))


def _endings(playtest: Playtest) -> str:
    return ", ".join(f"{reason} {percent(share)}" for reason, share in playtest.endings.items())


def _more_figures(playtest: Playtest) -> list[tuple[str, str]]:
    """For the terminal, what the report has in sections of its own."""
    evidence = playtest.evidence
    worths = [f"{round(100 * worth.size)} at “{question}”" for question, worth in evidence.questions.items()]
    rows = (
        [("Decisions", f"games in 100 that are lost by guessing: {', '.join(worths[:4])}")] if worths else []
    )
    lines = [
        f"{each.file} line {each.first}" for each in (evidence.unreached.lines if evidence.unreached else ())
    ]
    rows += [("People", people_line(playtest.people))] if playtest.people else []
    return rows + unreached_words(playtest) + ([("Never ran", first_few(lines))] if lines else [])


def _trust_lines(playtest: Playtest) -> list[str]:
    return ["", *wrapped("", words)] if (words := trust_words(playtest)) else []


def finding_lines(playtest: Playtest) -> list[str]:
    first, rest = leading(playtest.findings)
    lines = []
    for finding in first:
        lines += [*wrapped("  * ", finding.text), *wrapped("    ", finding.advice)]
        lines += [f"      {label + ':':8} {command}" for label, command in finding_commands(finding)]
    if rest:
        lines.append(f"  The report has {len(rest)} more.")
    return lines or wrapped("  ", all_clear(playtest).text)


def finding_commands(finding: Finding) -> list[tuple[str, str]]:
    commands = {"Test it": finding.compare, "See it": finding.replay, "Next": finding.next_command}
    return [(label, command) for label, command in commands.items() if command]
