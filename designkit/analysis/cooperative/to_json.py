"""The figures of a solo or co-operative game, as `--json` prints them."""

from designkit.analysis.cooperative.figures import Cooperation
from designkit.analysis.summary import Playtest
from designkit.results import CooperationFigures


def cooperation_json(playtest: Playtest, found: Cooperation) -> CooperationFigures:
    names = [card.name for card in playtest.cards]
    return {
        "levels": [
            {
                "mode": each.mode or None,
                "bot": each.bot,
                "games": each.games,
                "win_rate": each.wins.value,
                "interval": each.wins.interval,
                "score": each.score.value if each.score else None,
            }
            for each in found.levels
        ],
        "modes": [
            {"easier": easier.mode, "harder": harder.mode, "bot": harder.bot, "verdict": verdict}
            for easier, harder, verdict in found.steps
        ],
        "games": found.games,
        "losses": [
            {
                "ending": each.ending,
                "share": playtest.endings[each.ending],
                "turns": [[*pair] for pair in sorted(each.turns.items())],
                "last_cards": [
                    {"name": names[design], "share": share, "usual": usual}
                    for design, share, usual in each.last_cards
                ],
                "game": each.game,
            }
            for each in found.defeats
        ],
        "margins": [
            {
                "name": each.name,
                "ending": each.ending,
                "edge": each.edge,
                "close_wins": each.close_wins,
                "won": [[*pair] for pair in sorted(each.won.items())],
                "lost": [[*pair] for pair in sorted(each.lost.items())],
            }
            for each in found.margins
        ],
        "measure": found.measure or "wins",
        "cards": [
            {
                "name": names[design],
                "swing": effect.size,
                "interval": effect.estimate.interval,
                "clear": clear,
            }
            for design, (effect, clear) in found.swings.items()
        ],
    }
