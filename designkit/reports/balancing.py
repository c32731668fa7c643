"""What `compare` and `tune` found, in words."""

from collections.abc import Sequence
from pathlib import Path

from designkit.analysis.choosing import BestVariant
from designkit.analysis.comparing import UNCHANGED, ComparedVariant, MetricChange
from designkit.analysis.findings.all_clear import all_clear
from designkit.analysis.metrics import format_metric, metric_title
from designkit.analysis.rulings import Shift
from designkit.analysis.stats import Estimate
from designkit.analysis.summary import Playtest
from designkit.analysis.to_json import playtest_json
from designkit.analysis.tuning import Tuned
from designkit.analysis.unplayed import much_unplayed
from designkit.errors import place
from designkit.project import Change
from designkit.reports.cooperative import shown_figures
from designkit.reports.playtests import CAVEAT, goal_words, heading, played_by, trust_words
from designkit.reports.terminal import aligned, several, wrapped
from designkit.results import VariantFigures

RANDOM_WINS = "That is the win rate of random play. People will win more: try again with the learner."


def figure(playtest: Playtest, metric: str) -> Estimate:
    """0 for an ending or a tracked name that only other variants came to."""
    return playtest.metrics.get(metric, Estimate(0, 0, 0))


def change_words(change: MetricChange) -> str:
    size, low, high = (
        format_metric(change.metric, value, signed=True)
        for value in (change.size.value, *change.size.interval)
    )
    return size + (f" ({low} to {high})" if low != high else "")


def edit_words(change: Change) -> str:
    """`Otter.cost=3` as `Otter: cost 3`, and `Pike: 2` as `Pike: 2 copies`."""
    if change.kind == "count":
        return f"{change.label} {'copy' if abs(change.values[0]) == 1 else 'copies'}"
    return f"{target_words(change)} {change.label.removeprefix(f'{change.target}=')}"


def target_words(change: Change) -> str:
    if change.kind == "count":
        return f"copies of {change.target}"
    first, _, last = change.target.rpartition(".")
    if change.kind == "cell":
        return f"{first}: {last.replace('_', ' ')}"
    return (f"{first} for {last} players" if first else last).replace("_", " ")


def variant_title(variant: ComparedVariant) -> str:
    """A patch and another game keep their names."""
    single = len(variant.edits) == 1 and variant.edits[0].label == variant.label
    return edit_words(variant.edits[0]) if single else variant.label


def choice_words(choice: BestVariant) -> str:
    if unplayed := much_unplayed(choice.variant.playtest.setup):
        return unplayed
    playtest = choice.variant.playtest
    if playtest.aims_by_random_play:
        return f"No variant can be chosen by the games won. {RANDOM_WINS}"
    if choice.is_unchanged and not fault_texts(playtest) and not (verdict := all_clear(playtest)).can_tell:
        first = "the game as it is" if choice.variant.label == UNCHANGED else choice.variant.label
        return f"None is clearly better than {first}, which could not be judged. {verdict.text}"
    if choice.is_open:
        return "The game has no goal to meet and no finding to mend, so choose by the figures."
    if choice.is_unchanged and (name := choice.variant.label) != UNCHANGED:
        return f"None is clearly better than {name} by its goals and findings, so choose by the figures."
    if choice.is_unchanged and fault_texts(playtest):
        return "No variant is clearly better by its goals and findings, so the game's findings stand."
    if choice.is_unchanged:
        return "Keep the game as it is: no variant is clearly better by its goals and findings."
    gains = [f"meets the goal for “{metric_title(metric)}”" for metric in choice.goals_met]
    gains += [f"ends the finding about {subject}" for subject in choice.findings_gone]
    missed = [f"“{metric_title(g.metric)}”" for g in choice.variant.playtest.goals if g.verdict == "missed"]
    still = f" It still misses the goal for {' and '.join(missed)}." if missed else ""
    does = ", and ".join(gains) or "comes nearest to the goals, with the least wrong"
    if choice.passed_over:
        does += f", apart from “{variant_title(choice.passed_over)}”" * (not gains)
        still += f" “{variant_title(choice.passed_over)}” spoils the game in another way: see its findings."
    return f"Choose “{variant_title(choice.variant)}”. It {does}.{still}"


def unplayed_warnings(playtest: Playtest) -> list[str]:
    """That the rules do not play the game on the cards."""
    return [
        f"{each.text} {each.advice}" for each in playtest.findings if each.kind in ("unplayed", "stand-in")
    ]


def moved(variant: ComparedVariant) -> list[MetricChange]:
    return [change for change in variant.changes if abs(change.size.value) > 1e-9]


def shown_metrics(compared: Sequence[ComparedVariant]) -> list[str]:
    return list(dict.fromkeys(change.metric for variant in compared for change in moved(variant)))


def charted_metrics(steps: Sequence[ComparedVariant]) -> list[str]:
    """For a sweep: the length, the goals, the swept card's impact, and whatever clearly moved."""
    wanted = {"turns", *steps[0].playtest.mode.goals}
    wanted |= {c.metric for step in steps for c in step.changes if c.clear or c.metric.startswith("impact.")}
    return [metric for metric in shown_metrics(steps) if metric in wanted - {"deck_size"}]


def variant_json(label: str, playtest: Playtest, changes: Sequence[MetricChange | Shift]) -> VariantFigures:
    return {
        "label": label,
        "result": playtest_json(playtest),
        "changes": [
            {"metric": c.metric, "change": c.size.value, "interval": c.size.interval, "clear": c.clear}
            for c in changes
        ],
    }


def compare_summary(compared: Sequence[ComparedVariant], choice: BestVariant) -> str:
    base = compared[0].playtest
    lines = [f"{heading(base)}: {several(base.players, 'player')}; for each variant, {played_by(base)}"]
    lines += ["", *wrapped("", trust_words(base)), "", compared[0].label]
    plain = [name for name, each in shown_figures(base).items() if (name, each.value) != ("win_rate", 1)]
    shown = dict.fromkeys([*plain, *shown_metrics(compared)])
    lines += aligned([[metric_title(name), format_metric(name, figure(base, name).value)] for name in shown])
    lines += _verdict_lines(base)
    for variant in compared[1:]:
        rows = [
            [
                metric_title(change.metric),
                format_metric(change.metric, figure(variant.playtest, change.metric).value),
                change_words(change),
                "clear" if change.clear else "may be noise",
            ]
            for change in moved(variant)
        ]
        lines += ["", variant_title(variant), *(aligned(rows) or ["  Nothing changed."])]
        lines += _verdict_lines(variant.playtest)
    return "\n".join([*lines, "", *wrapped("", choice_words(choice)), CAVEAT])


def _verdict_lines(playtest: Playtest) -> list[str]:
    lines = [f"  Goal {goal_words(goal)}" for goal in playtest.goals]
    faults = wrapped("  * ", *fault_texts(playtest))
    return lines + (faults or wrapped("  ", all_clear(playtest).text))


def fault_texts(playtest: Playtest) -> list[str]:
    """The leading findings, less the goals, which are shown by themselves."""
    return [finding.text for finding in playtest.findings if finding.leads and finding.kind != "goal"]


def _made_words(change: Change, was: object) -> str:
    return edit_words(change) + (
        f", not {was:g}" if type(was) in (int, float) and not change.relative else ""
    )


def tune_lines(tuned: Tuned) -> list[str]:
    """The change, and how it fared. The live page shows these too."""
    if tuned.met:
        lines = ["The goals are met with:" if tuned.changes else "The goals are met as the game stands."]
    else:
        nearest = (
            "The nearest is:" if tuned.changes else "Nothing is clearly nearer than the game as it stands."
        )
        lines = [f"Nothing that was tried clearly meets the goals. {nearest}"]
    lines += [f"  {_made_words(change, tuned.was.get(change.target))}" for change in tuned.changes]
    lines += ["", f"In fresh games ({played_by(tuned.playtest)}):"]
    lines += [f"  {goal_words(goal)}" for goal in tuned.playtest.goals]
    if tuned.stalls:
        lines.append("  It keeps more games from ending, so it does not count.")
    if tuned.pushed_off:
        lines.append(
            f"  It makes {', '.join(tuned.pushed_off)} too strong or too weak, so it does not count."
        )
    if tuned.playtest.aims_by_random_play:
        lines.append(f"  {RANDOM_WINS}")
    return lines


def tune_summary(tuned: Tuned, written: Sequence[Path]) -> str:
    lines = tune_lines(tuned)
    lines += wrapped("  * ", *fault_texts(tuned.playtest))
    for bot, goals in tuned.other_bots.items():
        lines += [f"Between your {bot} bots:", *(f"  {goal_words(goal)}" for goal in goals)]
    varied = "; ".join(map(target_words, tuned.proposed))
    tried = f"It tried {several(tuned.tried, 'version')} of the game."
    lines += ["", *wrapped("", tried + f" It was free to change these: {varied}." * bool(varied))]
    if tuned.unplayable:
        lines.append(f"{len(tuned.unplayable)} could not be played, such as {tuned.unplayable[0]}")
    if not tuned.met:
        lines.append(
            "Name more to change with --set or --count, or settle an unclear goal with more --games."
        )
    elif written:
        lines.append(f"Changed {', '.join(map(place, written))}.")
    elif tuned.changes:
        lines.append("Add --write to make this change.")
    return "\n".join(lines)
