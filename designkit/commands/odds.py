from collections.abc import Sequence
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import DesignError, UsageError
from designkit.options import Deck, Flag, GameName, ReadingOptions
from designkit.results import DrawChance, OddsResult
from designkit.shell import shell_word


@command('odds my-game Owl "value > 5: 2.." --draw 5')
def odds(
    game: GameName,
    *conditions: Annotated[
        str | Sequence[str], Flag('A selector (at least one), "SELECTOR: 2" or ": 2..4".', "CONDITION...")
    ],
    draw: Annotated[int | str, Flag("How many cards are drawn; 1..10 gives a table.", "N")],
    only: Deck = None,
    **options: Unpack[ReadingOptions],
) -> Output[OddsResult]:
    """Work out the exact chance of drawing a hand."""
    from designkit.analysis.odds import chances, parse_condition
    from designkit.commands.shared.lists import deck_of, flattened, load_game, total
    from designkit.project import parse_range
    from designkit.reports.lists import odds_summary

    span = parse_range(str(draw))
    if any(end is not None and (end < 0 or end != int(end)) for end in (span.low, span.high)):
        raise UsageError(f"'{draw}' is not a number of cards to draw.", remedy="Write it like 5, or 1..10")
    project = load_game(game, options)
    deck = deck_of(project, only)
    texts = flattened(conditions, "condition, such as a card's name")
    try:
        parsed = [parse_condition(text, deck) for text in texts]
    except DesignError as error:
        others = [design for design in project.designs if design.kind != "card" and design not in deck]
        if not (named := next((design for design in others if f"'{design.name}'" in error.cause), None)):
            raise
        remedy = "To draw from its list, add --only " + shell_word(f"list == {named.list_id!r}")
        raise DesignError(f"{named.label} is no card, so it is not in the deck.", remedy=remedy) from None
    first = 1 if span.low is None else int(span.low)
    draws = range(first, max(first, int(total(deck) if span.high is None else span.high)) + 1)
    table: list[DrawChance] = [
        {"draw": size, "probability": float(chance)}
        for size, chance in zip(draws, chances(deck, parsed, draws), strict=True)
    ]
    asked: OddsResult = {
        "deck": total(deck),
        "conditions": [
            {"selector": each.selector, "cards": each.cards, "fewest": each.fewest, "most": each.most}
            for each in parsed
        ],
        "warnings": project.warnings,
    }
    result: OddsResult = {"table": table, **asked} if ".." in str(draw) else {**table[0], **asked}
    return Output(result, lambda: odds_summary(result))
