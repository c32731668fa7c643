from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import UsageError
from designkit.options import Flag, GameName, Given, Players, PlaytestOptions, Progress, ReportPath
from designkit.results import CompareResult

if TYPE_CHECKING:
    from designkit.commands.shared.request import Request

FEWEST_GAMES = 60
FEWEST_LEARNERS = 3


@command('compare my-game --count "Otter: 0..8" --set target=12', "compare my-game --rulings")
def compare(
    game: GameName,
    *others: Annotated[str | Path, Flag("Other games, each a variant.", "[OTHER]...")],
    players: Players = None,
    given: Given = None,
    rulings: Annotated[bool, Flag("Try every other choice of each ruling, and rank the rulings.")] = False,
    learners: Annotated[int, Flag("Learners to train for each variant.", "N")] = FEWEST_LEARNERS,
    output: ReportPath = None,
    progress: Progress | None = None,
    **options: Unpack[PlaytestOptions],
) -> Output[CompareResult]:
    """Show what each change would do, and which effects are clear. Runs rules.py.

    Each --count, --set and --patch is a variant of its own, and a range is one for each step.
    """
    from designkit.analysis.choosing import choose_variant
    from designkit.analysis.comparing import UNCHANGED, Variant, compare_variants
    from designkit.analysis.experiment import prepare
    from designkit.commands.shared.request import Request, flag_of
    from designkit.project import load, output_path, patch_changes, pick_mode, write_output
    from designkit.project.modes import pick_players, shared_players
    from designkit.project.option_scope import option_notes
    from designkit.project.versions.changes import changes_in_play, is_same_game, same_mode
    from designkit.reports.balancing import choice_words, compare_summary, unplayed_warnings, variant_json
    from designkit.reports.pages import compare_page
    from designkit.reports.versions import change_lines
    from designkit.simulation.pool import open_pool

    request = Request.of(game, options, players=players, given=given)
    plan, changes = request.plan, request.changes
    if rulings and (changes or others or request.patches):
        remedy = "Compare the other changes by themselves, or make them part of every variant with --given."
        raise UsageError("Rulings are compared alone.", "--rulings", remedy)
    if not (changes or others or request.patches or rulings):
        raise UsageError(
            "There is nothing to compare with.",
            remedy="Add a --count, a --set, a --patch, another game or --rulings.",
        )
    if plan.games < FEWEST_GAMES:
        cause = f"{plan.games} games are too few to compare."
        raise UsageError(cause, "--games", f"Give {FEWEST_GAMES} or more.")
    if learners < FEWEST_LEARNERS:
        cause = "So few learners cannot show the luck of training."
        raise UsageError(cause, "--learners", f"Give {FEWEST_LEARNERS} or more.")
    if rulings:
        return _compare_rulings(request, learners, output, progress, options)
    project = request.unchanged()
    path = output_path(project, output, "compare.html")
    steps = [step for change in changes for step in change.sweep()]
    # Each variant's label, its changes, and the flags that make it.
    versions = [(step.label, [step], flag_of(step)) for step in steps]
    versions += [
        (name, patch_changes(project, name, plan.mode), ("--patch", name)) for name in request.patches
    ]
    games = [(str(other), load(other, request.reading)) for other in others]
    mode = pick_mode(project, plan.mode)
    modes = {
        label: pick_mode(other, plan.mode or same_mode(mode.name, project, other) or None)
        for label, other in games
    }
    if plan.players is None and any(pick_players(each) != pick_players(mode) for each in modes.values()):
        plan = replace(plan, players=shared_players([mode, *modes.values()]))
    unchanged = replace(request, plan=plan, changes=(), patches=())
    has_version = games and (project.unpacked or any(other.unpacked for _, other in games))
    first = str(game) if has_version else UNCHANGED
    with open_pool(options["jobs"], options["cluster"]) as pool, unchanged.offering_replay():
        base = prepare(project, plan, pool, _labelled(progress, first))
        variants = [Variant(first, base)]
        for label, own, flag in versions:
            experiment = replace(base.variant(own), progress=_labelled(progress, label) or base.progress)
            variants.append(Variant(label, experiment, flag, own))
        for label, other in games:
            name = modes[label].name
            experiment = prepare(other, replace(plan, mode=name or None), pool, _labelled(progress, label))
            flags = ("--mode", name) if name != pick_mode(other, plan.mode).name else ()
            variants.append(Variant(label, experiment, flags, other_game=label))
        compared = compare_variants(variants, learners)
    compared = [
        replace(each, playtest=unchanged.about(variant.other_game).with_commands(each.playtest, each.flags))
        for variant, each in zip(variants, compared, strict=True)
    ]
    choice = choose_variant(compared)
    sweeps = [change for change in changes if len(change.values) > 1]
    notes = option_notes(request.all_changes(project), base.mode, base.setup.players)
    notes += unplayed_warnings(compared[0].playtest)
    notes += [
        f"No number of players suits them all, so {each.label} was played with {each.playtest.players}, "
        f"not {base.setup.players}."
        for each in compared
        if each.playtest.players != base.setup.players
    ]
    differences = {
        label: changes_in_play(project, other) for label, other in games if is_same_game(project, other)
    }
    lines = {
        label: change_lines(each) or ["The cards and the rules are the same."]
        for label, each in differences.items()
    }
    write_output(project, path, compare_page(compared, choice, sweeps, notes, lines).encode())
    result: CompareResult = {
        "variants": [variant_json(each.label, each.playtest, each.changes) for each in compared],
        "best": choice.variant.label,
        "advice": choice_words(choice),
        "warnings": project.warnings + notes,
        "files": [str(path)],
    }
    for figures in (each for each in result["variants"][1:] if each["label"] in differences):
        figures["differences"] = differences[figures["label"]]
    told = ["\n  ".join([f"From {game} to {label}:", *own]) for label, own in lines.items()]
    return Output(result, lambda: "\n\n".join([*told, compare_summary(compared, choice)]))


def _compare_rulings(
    request: "Request",
    learners: int,
    output: str | Path | None,
    progress: Progress | None,
    options: PlaytestOptions,
) -> Output[CompareResult]:
    from designkit.analysis.comparing import UNCHANGED, Variant
    from designkit.analysis.experiment import prepare
    from designkit.analysis.findings.rulings import remember
    from designkit.analysis.rulings import other_choices, weigh_rulings
    from designkit.commands.shared.request import flag_of
    from designkit.project import output_path, write_output
    from designkit.reports.pages import rulings_page
    from designkit.reports.rulings import rulings_result, rulings_summary, unplayed_notes
    from designkit.simulation.pool import open_pool

    project = request.unchanged()
    if not any(ruling.choices for ruling in project.rulings):
        remedy = "In game.toml, write [rulings.NAME] with a question and choices, which the rules then read."
        raise UsageError(f"{project.title} has no ruling with choices to try.", "--rulings", remedy)
    path = output_path(project, output, "rulings.html")
    with open_pool(options["jobs"], options["cluster"]) as pool, request.offering_replay():
        base = prepare(project, request.plan, pool, _labelled(progress, UNCHANGED))
        variants = [Variant(UNCHANGED, base)]
        for change in other_choices(base):
            shown = _labelled(progress, change.label) or base.progress
            experiment = replace(base.variant([change]), progress=shown)
            variants.append(Variant(change.label, experiment, flag_of(change), [change]))
        unchanged, weighed = weigh_rulings(variants, learners)
    remember(unchanged, weighed)
    notes = unplayed_notes(unchanged)
    write_output(project, path, rulings_page(unchanged, weighed, notes).encode())
    result = rulings_result(unchanged, weighed, project.warnings + notes, path)
    return Output(result, lambda: rulings_summary(unchanged, weighed))


def _labelled(progress: Progress | None, label: str) -> Progress | None:
    return progress and (lambda stage, done, total: progress(f"{stage} ({label})", done, total))
