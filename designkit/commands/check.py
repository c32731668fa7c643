from typing import Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.options import CardOptions, GameName, Progress, print_options
from designkit.results import CheckResult


@command("check my-list.xlsx")
def check(
    game: GameName, *, progress: Progress | None = None, **options: Unpack[CardOptions]
) -> Output[CheckResult]:
    """List every problem with the cards, before paper is wasted. Exits with 1 if there is one.

    Every language is checked, unless one is named.
    """
    from designkit.commands.shared.lists import load_game, reading_messages
    from designkit.printing.checks import DeckProblem, check_game
    from designkit.printing.deck import renderer_for
    from designkit.printing.settings import read_print_settings
    from designkit.reports.printing import check_summary
    from designkit.simulation.rules.card_text import text_problems, unchecked_text

    project = load_game(game, options)
    settings = read_print_settings(project, **print_options(options))
    languages = [options["lang"]] if options["lang"] else list(project.languages)
    problems, warnings = check_game(project, settings, languages, progress)
    problems += [
        DeckProblem(each.kind, each.text, each.design) for each in dict.fromkeys(text_problems(project))
    ]
    result: CheckResult = {
        "designs": len(project.designs),
        "languages": languages,
        "problems": [
            {
                "kind": problem.kind,
                "text": problem.text,
                "card": problem.design.name if problem.design else None,
                "row": problem.design.row if problem.design else None,
                "lang": problem.lang,
            }
            for problem in problems
        ],
        **reading_messages(project),
    }
    result["notes"] += renderer_for(project, settings).notes + unchecked_text(project)
    result["warnings"] += warnings
    return Output(result, lambda: check_summary(result), exit_code=1 if problems else 0)
