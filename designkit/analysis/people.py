"""What the games that people played at the table show, beside the bots' figures."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median

from designkit.analysis.metrics.choices import Choices
from designkit.analysis.summary import Playtest
from designkit.bots.winning import win_share
from designkit.results import PeopleComment, PeopleFigures, PeoplePick, PeopleTable
from designkit.simulation.option_names import NOTHING
from designkit.simulation.strategies import question_name
from designkit.simulation.table_records import LONGEST_PAUSE, Answer, TableRecord


def people_figures(playtest: Playtest, records: Sequence[TableRecord]) -> PeopleFigures | None:
    """From the finished games of this mode that people played, with the comments on all. None if none."""
    finished = [each for each in records if each.ending and each.mode == playtest.mode.name]
    games = [each for each in finished if _own(each) and not each.branch_of]
    if not games and not any(each.feedback for each in finished):
        return None
    seconds = defaultdict(list)
    for answer in (answer for game in games for answer in _own(game)):
        seconds[question_name(answer.question)].append(min(answer.seconds, LONGEST_PAUSE))
    feedback = [each for game in finished for each in game.feedback]
    fun = [each.fun for each in feedback if each.fun]
    return {
        "games": len(games),
        "other_versions": sum(
            game.players == playtest.players and game.setup_key != playtest.setup.key for game in games
        ),
        "tables": [_table(count, games) for count in sorted({game.players for game in games})],
        "questions": [
            {"question": question, "decisions": len(times), "seconds": median(times)}
            for question, times in sorted(seconds.items(), key=lambda each: -sum(each[1]))
        ],
        "picks": _picks(playtest, games),
        "fun": fun,
        "length": dict(Counter(each.length for each in feedback if each.length)),
        "comments": [comment for game in finished for comment in _comments(game)],
    }


def _own(game: TableRecord) -> list[Answer]:
    """People's own choices, at the seats where a bot made no more than half of the moves."""
    balance = Counter[int]()
    for answer in game.answers:
        balance[answer.seat] += -1 if answer.by in ("bot", "advised") else 1
    return [answer for answer in game.answers if answer.by == "person" and balance[answer.seat] >= 0]


def _table(players: int, games: Sequence[TableRecord]) -> PeopleTable:
    endings = [(game, game.ending) for game in games if game.players == players and game.ending]
    shares = [
        win_share(seat, ending.winners)
        for game, ending in endings
        for seat in {answer.seat for answer in _own(game)}
    ]
    return {
        "players": players,
        "games": len(endings),
        "turns": fmean(ending.turns for _, ending in endings),
        "minutes": fmean(game.seconds for game, _ in endings) / 60,
        "win_rate": fmean(shares),
    }


def _picks(playtest: Playtest, games: Sequence[TableRecord]) -> list[PeoplePick]:
    """The most often offered first."""
    bots = {(each.question, each.option): each.rate for each in playtest.tally[Choices].rates()}
    for card in playtest.cards:
        bots |= {(question_name(question), card.name): rate for question, rate in card.picks.items()}
    offered: Counter[tuple[str, str]] = Counter()
    picked: Counter[tuple[str, str]] = Counter()
    for answer in (answer for game in games for answer in _own(game)):
        for name in answer.offered:
            offered[key := (question_name(answer.question), NOTHING if name == "None" else name)] += 1
            picked[key] += name in answer.picked
    return [
        {"question": key[0], "option": key[1], "offers": offers, "picks": picked[key], "bots": bots.get(key)}
        for key, offers in offered.most_common()
    ]


def _comments(game: TableRecord) -> Iterator[PeopleComment]:
    for feedback in game.feedback:
        who = game.seats[feedback.seat - 1].name or f"Seat {feedback.seat}"
        for card, text in [(None, feedback.change), *feedback.cards.items()]:
            if text:
                yield {"name": who, "card": card, "text": text}
