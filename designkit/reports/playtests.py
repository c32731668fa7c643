"""Playtests, comparisons and tuning, in a few lines for the terminal."""

from collections.abc import Sequence

from designkit.analysis.findings import Result, percent
from designkit.analysis.metrics import shown
from designkit.errors import place

MOST_OF_A_KIND = 3
CAVEAT = "Bots are not people: take a finding as something to watch for at the table."


def heading(result: Result) -> str:
    mode = f" ({result['mode']})" if result["mode"] else ""
    return f"{result['game']}{mode}"


def played_by(result: Result) -> str:
    return f"{result['games']:,} games by {' and '.join(result['bots'])} bots, seed {result['seed']}"


def leading(findings: Sequence[Result]) -> tuple[list[Result], list[Result]]:
    """The worst few findings of each kind, and the rest: twenty strong cards must not bury all else."""
    first: list[Result] = []
    rest: list[Result] = []
    for finding in findings:
        crowded = sum(other["kind"] == finding["kind"] for other in first) >= MOST_OF_A_KIND
        (rest if crowded and finding["kind"] != "goal" else first).append(finding)
    return first, rest


def figures(result: Result) -> list[tuple[str, str]]:
    """The main figures as labelled sentences."""
    turns, decisions, leads = result["turns"], result["decisions"], result["leads"]
    usual = f"8 games in 10 take {turns['p10']} to {turns['p90']}"
    rows = [
        ("Length", f"{turns['mean']:.1f} turns ({_span(turns['interval'], '.1f')}); {usual}"),
        ("Endings", ", ".join(f"{reason} {percent(share)}" for reason, share in result["endings"].items())),
        ("Won", percent(result["win_rate"])) if result["cooperative"] else ("Ties", percent(result["ties"])),
    ]
    if made := decisions["per_game"]:
        forced = f"{percent(decisions['forced'] / made)} are forced"
        rows.append(("Choices", f"{made:.1f} a game, among {decisions['options']:.1f} options; {forced}"))
    if leads:
        held = leads["half_time_leader_wins"]
        half_time = "" if held is None else f"; the leader at half-time wins {percent(held)}"
        rows.append(("Lead", f"changes {leads['changes']:.1f} times a game{half_time}"))
    for bot, skill in (result["skill"] or {}).items():
        who = f"a table of {bot} bots" if result["cooperative"] else f"one {bot} bot among random players"
        wins = f"{percent(skill['win_rate'])} ({_span(skill['interval'], '.0%')})"
        rows.append(("Skill", f"{who} wins {wins}; random play wins {percent(skill['random'])}"))
    for name, mean in result["tracked"].items():
        rows.append(("Tracked", f"{name}: {shown(f'tracked.{name}', mean)} a game"))
    return rows + [("Goal", goal_words(goal)) for goal in result["goals"]]


def goal_words(goal: Result) -> str:
    name = goal["metric"]
    span = " to ".join(shown(name, end) for end in goal["interval"] or ())
    return f"{name} {goal['goal']}: {goal['verdict']}, at {shown(name, goal['value'])}" + (
        f" ({span})" if span else ""
    )


def _span(interval: Sequence[float], style: str) -> str:
    return f"{interval[0]:{style}} to {interval[1]:{style}}"


def _columns(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def players_table(results: Sequence[Result]) -> list[list[str]]:
    rows = [["Players", "Turns", "8 in 10 take", "Ties", "Seat gap", "Wins by seat", "Endings"]]
    for result in results:
        turns, gap = result["turns"], result["metrics"].get("seat_gap")
        rows.append(
            [
                str(result["players"]),
                f"{turns['mean']:.1f}",
                f"{turns['p10']} to {turns['p90']}",
                percent(result["ties"]),
                percent(gap["value"]) if gap else "",
                " ".join(f"{seat['win_rate']:.0%}" for seat in result["seats"]),
                dict(figures(result))["Endings"],
            ]
        )
    return rows


def _finding_lines(result: Result, prefix: str = "") -> list[str]:
    first, rest = leading(result["findings"])
    lines, advised = [], set()
    for finding in first:
        lines.append(f"  * {prefix}{finding['text']}")
        if finding["advice"] not in advised and not prefix:
            lines.append(f"    {finding['advice']}")
            advised.add(finding["advice"])
    if rest:
        lines.append(f"  * {prefix}The report has {len(rest)} more like these.")
    return lines or [f"  {prefix}Nothing stands out."]


def playtest_summary(result: Result) -> str:
    if "results" in result:
        results = result["results"]
        lines = [f"{heading(results[0])}: at each table, {played_by(results[0])}", "", "Findings"]
        lines += [line for each in results for line in _finding_lines(each, f"{each['players']} players: ")]
        return "\n".join([*lines, "", *_columns(players_table(results)), "", CAVEAT])
    lines = [f"{heading(result)}: {result['players']} players, {played_by(result)}"]
    lines += ["", "Findings", *_finding_lines(result), "", *_columns(figures(result))]
    rows = [["", "Wins", "95% interval", "Score", "95% interval"]]
    bots = result["bots"] if len(result["bots"]) > 1 else {}
    named = [(f"Seat {seat['seat']}", seat) for seat in result["seats"]]
    for name, each in [*named, *result["sides"].items(), *bots.items()]:
        scored = each.get("score") is not None
        score = [f"{each['score']:.2f}", _span(each["score_interval"], ".2f")] if scored else ["", ""]
        rows.append([name, f"{each['win_rate']:.1%}", _span(each["interval"], ".1%"), *score])
    examples = [f"{which} {each['game']}" for which, each in result["examples"].items() if each]
    lines += ["", *_columns(rows), "", f"To see game K ({', '.join(examples)}): {result['replay']}", CAVEAT]
    return "\n".join(lines)


def change_words(change: Result) -> str:
    name = change["metric"]
    low, high = (shown(name, end, signed=True) for end in change["interval"])
    return shown(name, change["change"], signed=True) + (f" ({low} to {high})" if low != high else "")


def compare_summary(result: Result) -> str:
    base, *variants = result["variants"]
    first = base["result"]
    lines = [f"{heading(first)}: {first['players']} players; for each variant, {played_by(first)}", ""]
    lines += ["unchanged", *_columns([[n, shown(n, m["value"])] for n, m in first["metrics"].items()])]
    for variant in variants:
        metrics = variant["result"]["metrics"]
        rows = [
            [
                (name := change["metric"]),
                shown(name, metrics.get(name, {"value": 0})["value"]),
                change_words(change),
                "clear" if change["clear"] else "may be noise",
            ]
            for change in variant["changes"]
            if abs(change["change"]) > 1e-9
        ]
        lines += ["", variant["label"], *(_columns(rows) or ["  Nothing changed."])]
    return "\n".join([*lines, "", CAVEAT])


def tune_summary(result: Result) -> str:
    played, changes = result["result"], result["changes"]
    if result["met"]:
        lines = ["The goals are met with:" if changes else "The goals are met as the game stands."]
    else:
        nearest = "The nearest is:" if changes else "The game as it stands is nearest."
        lines = [f"Nothing that was tried clearly meets the goals. {nearest}"]
    lines += [f"  {change}" for change in changes]
    lines += [
        "",
        f"On fresh seeds ({played_by(played)}):",
        *(f"  {goal_words(goal)}" for goal in played["goals"]),
    ]
    lines += ["", f"{result['tried']} candidates were tried."]
    if faults := result["unplayable"]:
        lines.append(f"{len(faults)} could not be played, such as {faults[0]}")
    if not result["met"]:
        lines.append("Widen the ranges, vary something else, or settle an unclear goal with more --games.")
    elif changes:
        lines.append(
            f"Changed {', '.join(map(place, result['written']))}."
            if result["written"]
            else "Add --write to make this change."
        )
    return "\n".join(lines)
