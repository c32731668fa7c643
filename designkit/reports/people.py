"""The games that people played, in words."""

from statistics import fmean

from designkit.reports.terminal import several
from designkit.results import PeopleFigures, PeoplePick

ENOUGH_GAMES = 30
FEWEST_OFFERS = 3
MOST_PICKS = 12
LENGTHS = {"short": "too short", "right": "about right", "long": "too long"}


def caution(people: PeopleFigures) -> str:
    words = [f"From {several(people['games'], 'game')} at the table."]
    if people["games"] < ENOUGH_GAMES:
        words.append("That is too few to judge balance by, so read these figures as impressions.")
    if others := people["other_versions"]:
        words.append(f"{several(others, 'game')} had other cards, options or rules than this playtest.")
    return " ".join(words)


def opinions(people: PeopleFigures) -> list[tuple[str, str]]:
    fun, rows = people["fun"], []
    if fun:
        rows.append(("Fun", f"{fmean(fun):.1f} of 5, from {several(len(fun), 'answer')}"))
    if votes := people["length"]:
        rows.append(
            ("Length", ", ".join(f"{votes[key]} {said}" for key, said in LENGTHS.items() if key in votes))
        )
    return rows


def differing_picks(people: PeopleFigures) -> list[PeoplePick]:
    """Those in which people and bots differ most surely."""

    def difference(pick: PeoplePick) -> float:
        return float(abs(pick["picks"] - pick["offers"] * (pick["bots"] or 0)) / pick["offers"] ** 0.5)

    compared = [each for each in people["picks"] if each["bots"] is not None]
    often = [each for each in compared if each["offers"] >= FEWEST_OFFERS] or compared
    return sorted(often, key=difference, reverse=True)[:MOST_PICKS]


def people_line(people: PeopleFigures) -> str:
    """For the terminal."""
    tables = [
        f"{several(each['games'], 'game')} of {several(each['players'], 'player')}: "
        f"{each['turns']:.0f} turns, {each['minutes']:.0f} min"
        for each in people["tables"]
    ]
    return f"{'; '.join(tables)}. The report has their picks and comments" if tables else "Comments only"
