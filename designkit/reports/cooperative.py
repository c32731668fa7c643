"""What a solo or co-operative playtest adds to the report, in words."""

from collections.abc import Iterator
from statistics import median_low
from typing import NamedTuple

from designkit.analysis.cooperative.figures import Cooperation, Defeat, Level, Margin, Swing
from designkit.analysis.cooperative.levels import difficulty_of
from designkit.analysis.cooperative.losses import TURNS
from designkit.analysis.findings.difficulty import step_words
from designkit.analysis.metrics.metric import Estimates
from designkit.analysis.metrics.wins import Wins
from designkit.analysis.stats import in_100, percent
from designkit.analysis.summary import CardStats, Playtest

MOST_CARDS = 4


class LevelTable(NamedTuple):
    bots: list[str]  # the weakest first
    rows: dict[str, list[Level | None]]  # by mode, the easiest first where their names tell


def level_table(found: Cooperation) -> LevelTable:
    cells = {(each.mode, each.bot): each for each in found.levels}
    modes = sorted(
        dict.fromkeys(each.mode for each in found.levels), key=lambda m: difficulty_of(m) or ("", 0)
    )

    def strength(bot: str) -> tuple[float, float]:
        own = [each for each in found.levels if each.bot == bot]
        scores = [each.score.value for each in own if each.score]
        return sum(each.wins.value for each in own) / len(own), sum(scores) / len(own)

    bots = sorted(dict.fromkeys(each.bot for each in found.levels), key=strength)
    return LevelTable(bots, {mode: [cells.get((mode, bot)) for bot in bots] for mode in modes})


def level_title(found: Cooperation) -> str:
    by = "skill and mode" if len(level_table(found).rows) > 1 else "skill"
    return f"{'Score' if found.is_for_score else 'Wins'} by {by}"


def level_words(found: Cooperation, level: Level | None) -> str:
    if level is None:
        return "–"
    if found.is_for_score and (score := level.score):
        return f"{score.value:.1f} ±{score.high - score.value:.1f}"
    return f"{percent(level.wins.value)} ±{max(1, round(50 * (level.wins.high - level.wins.low)))}"


def level_rows(found: Cooperation) -> list[list[str]]:
    bots, rows = level_table(found)
    cells = ([mode or "this game", *(level_words(found, each) for each in row)] for mode, row in rows.items())
    return [["", *bots], *cells]


def mode_lines(found: Cooperation) -> list[str]:
    lines = [*map(step_words, found.steps)]
    if {each.bot for each in found.levels} == {"random"} and not found.is_for_score:
        lines.append("Random play says nothing of how hard people will find the game.")
    return lines


def defeat_words(playtest: Playtest, defeat: Defeat) -> str:
    turns = sorted(defeat.turns.elements())
    first, last = turns[len(turns) // 10], turns[-1 - len(turns) // 10]
    when = f"in turn {first}" if first == last else f"in turns {first} to {last}"
    share = playtest.endings[defeat.ending]
    mostly = "mostly " * ((turns[0], turns[-1]) != (first, last))
    words = f"{percent(share)} of games are lost by “{defeat.ending}”, {mostly}{when}."
    for card in defeat.last_cards[:MOST_CARDS]:
        words += (
            f" {playtest.cards[card.design].name} comes up in the last turn of {percent(card.share)} "
            f"of them, against {percent(card.usual)} of all turns."
        )
    return words


def margin_words(margin: Margin) -> str:
    beyond = "less" if margin.way > 0 else "more"
    words = f"Losses by “{margin.ending}” end with {margin.name} at {margin.edge:g} or {beyond}"
    words += f", {percent(margin.close_losses)} of them at {margin.edge:g}." if len(margin.lost) > 1 else "."
    if len(margin.won) > 1 and margin.close_wins is not None:
        usual, close = median_low(margin.won.elements()), margin.edge + margin.way * margin.near
        words += f" A typical win has {usual:g}, and {percent(margin.close_wins)} of wins are close, "
        words += f"at {close:g} or {beyond}."
    return words


def shown_margins(found: Cooperation) -> list[Margin]:
    return [each for each in found.margins if each.lost or len(each.won) > 1]


def measure_words(playtest: Playtest, found: Cooperation) -> str:
    """Why the cards are not measured in wins; empty if they are."""
    if found.measure is None:
        return ""
    how = "won" if playtest.metrics["win_rate"].value > 0.5 else "lost"
    why = "No game can be lost" if found.is_for_score else f"Nearly every game is {how}"
    if not found.swings:
        return f"{why}, and no card could be measured in another way."
    return f"{why}, so a card is measured by what it does to “{found.measure}” at the end, when it comes up."


def ranked_swings(playtest: Playtest, found: Cooperation) -> list[tuple[CardStats, Swing]]:
    """The most harmful first."""
    ranked = sorted(found.swings.items(), key=lambda each: (found.way or 1) * each[1].effect.size)
    return [(playtest.cards[design], swing) for design, swing in ranked]


def shown_figures(playtest: Playtest) -> Estimates:
    """Where all win together, there is no gap between seats or sides."""
    gaps = ("seat_gap", "side_gap") * playtest.cooperative
    return {name: figure for name, figure in playtest.game_metrics.items() if name not in gaps}


def wins_tell(playtest: Playtest) -> bool:
    return not playtest.tally[Wins].lopsided()


def other_cards(playtest: Playtest) -> list[CardStats]:
    """Those with no swing, and those with an impact by choice, which no draw shows."""
    swings = playtest.evidence.cooperation.swings if playtest.evidence.cooperation else {}
    return [
        card
        for design, card in enumerate(playtest.cards)
        if card.copies and (design not in swings or (card.by == "choice" and wins_tell(playtest)))
    ]


def swing_words(playtest: Playtest, found: Cooperation) -> Iterator[str]:
    clear = [(card.name, swing.effect.size) for card, swing in ranked_swings(playtest, found) if swing.clear]
    harmful = [each for each in clear if (found.way or 1) * each[1] < 0][:MOST_CARDS]
    helpful = [each for each in reversed(clear) if (found.way or 1) * each[1] > 0][:MOST_CARDS]
    if found.measure:
        yield measure_words(playtest, found)
    if found.swings and not clear and not playtest.evidence.off_curve:
        yield f"No single card clearly changes the result, in {found.games:,} games."
    if found.way:
        titles = "Worst to turn up", "Best to turn up"
    elif found.measure == TURNS:
        titles = "Shorter games", "Longer games"
    else:
        titles = f"Lower “{found.measure}”", f"Higher “{found.measure}”"
    for cards, title in zip((harmful, helpful), titles, strict=True):
        sizes = [f"{size:+.2g}" if found.measure else f"{100 * size:+.0f}" for _, size in cards]
        if cards and not found.measure:
            sizes[0] = f"the players win {in_100(cards[0][1])}"
        if cards:
            named = (f"{name} ({size})" for (name, _), size in zip(cards, sizes, strict=True))
            yield f"{title}: {', '.join(named)}."


def sections(playtest: Playtest, found: Cooperation) -> list[tuple[str, list[str]]]:
    """Titles and sentences, for the terminal and the live page."""
    parts = {
        "How games are lost": [defeat_words(playtest, each) for each in found.defeats],
        "How close they are": [*map(margin_words, shown_margins(found))],
        "The cards": [*swing_words(playtest, found)],
    }
    return [(title, lines) for title, lines in parts.items() if lines]
