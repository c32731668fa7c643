"""`compare` and `tune`, on a game whose length can be worked out by hand."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from statistics import pstdev

import numpy as np
import pytest
from tabletop import GAMES, played, prepared
from workbench import run_here, write_game

import designkit
from designkit.analysis.checks import Scope
from designkit.analysis.comparing import Variant, compare_variants
from designkit.analysis.experiment import Experiment, Plan, prepare
from designkit.analysis.playtesting import run_playtest
from designkit.analysis.to_json import playtest_json
from designkit.analysis.tuning import _Tuner
from designkit.analysis.tuning.fitted_search import Search
from designkit.analysis.tuning.ladders import side_ladders
from designkit.analysis.tuning.proposals import from_options, guards
from designkit.project import cache_folder, load, parse_count, parse_set

CARDS = "name,count,steps\r\nWalk,19,1\r\nStop,1,0\r\nRest,0,1\r\n"
SETTINGS = "[options]\nunread = 1  # by no rule\nslow = 0\n"
RULES = """
    from designkit import Game

    class UntilStop(Game):
        def setup(self):
            self.shuffle(self.deck)
            self.wait = self.options.slow

        def turn(self, player):
            self.wait -= 1
            if self.wait < 0 and not self.deck.draw().steps:
                self.end("stopped", winners=[player])
"""


def turns(walks, stops):
    return (walks + stops + 1) / (stops + 1)


@pytest.fixture
def game():
    return write_game({"cards.csv": CARDS.encode(), "game.toml": SETTINGS, "rules.py": RULES})


@pytest.mark.slow
def test_compare_finds_the_true_change_of_each_kind_of_variant(game):
    other = write_game(
        {"cards.csv": CARDS.replace("19", "9"), "game.toml": SETTINGS, "rules.py": RULES}, "short"
    )
    result = designkit.compare(
        game, other, count="Stop: 1..3", set=["slow=2", "unread=5", "Walk.steps=0"], bots="random"
    )
    base, *variants = result["variants"]
    expected = {f"Stop: {n}": turns(19, n) for n in (1, 2, 3)}
    expected |= {"slow=2": 12.5, "unread=5": 10.5, "Walk.steps=0": 1, str(other): turns(9, 1)}
    assert (base["label"], base["changes"]) == ("unchanged", [])
    assert [variant["label"] for variant in variants] == list(expected)
    for variant in variants:
        change, true = variant["changes"][0], expected[variant["label"]] - 10.5
        assert change["metric"] == "turns" and change["clear"] == (true != 0)
        assert change["interval"][0] - 1e-9 <= true <= change["interval"][1] + 1e-9
    page = Path(result["files"][0]).read_text(encoding="utf-8")
    assert "by copies of Stop" in page and "<circle" in page


def test_the_commands_for_another_game_name_it_and_leave_out_this_ones_changes(game):
    other = {"cards.csv": "name,steps\nHalt,0\n", "game.toml": SETTINGS, "rules.py": RULES}
    flags = {"given": "Stop: 2", "bots": "random", "games": 60}
    own, others = designkit.compare(game, write_game(other, "other").name, **flags)["variants"]
    assert "--given" in own["result"]["findings"][0]["replay"]
    assert others["result"]["findings"][0]["replay"].startswith(
        "designkit replay other 1 --bots random --run"
    )
    write_game({"rules.py": RULES.replace("-= 1", "/= 0")}, "other")
    with pytest.raises(designkit.DesignError, match=r"designkit replay other 1 --bots random$"):
        designkit.compare(game, "other", **flags)


def test_each_block_of_each_variant_has_a_learner_of_its_own(pool, monkeypatch):
    monkeypatch.setenv("DESIGNKIT_CACHE", "empty")
    experiment = prepare(load(GAMES / "twenty-one"), Plan(players=2, games=3, train=20), pool)
    compare_variants([Variant(label, replace(experiment)) for label in "ab"], learners=3)
    learners = {np.load(file)["weights"].tobytes() for file in (cache_folder() / "learners").iterdir()}
    assert len(learners) == 1 + 2 * 2


@pytest.mark.slow
def test_a_change_that_changes_nothing_is_seldom_clear_with_learners(pool, monkeypatch):
    """Random weights stand for the luck of training, which a short training hardly has."""
    rules = """
        from designkit import Game

        class Whim(Game):
            def turn(self, player):
                self.track("number", player.choose("Name a number", range(4)))
                self.end("named", winners=[self.random.choice(self.players)])
    """

    game = load(write_game({"cards.csv": CARDS, "game.toml": "players = 2", "rules.py": rules}))
    start = prepare(game, Plan(train=0), pool).policy()

    def whimsical(self):
        weights = np.random.default_rng(self.plan.train_seed or 0).normal(0, 0.2, start.weights.shape)
        return replace(start, weights=weights.astype(start.weights.dtype))

    monkeypatch.setattr(Experiment, "policy", whimsical)
    clear, numbers = [], []
    for seed in range(4):
        experiment = prepare(game, Plan(games=150, seed=seed), pool)
        _, *same = compare_variants([Variant(str(n), replace(experiment)) for n in range(6)], learners=3)
        clear += [any(change.clear for change in variant.changes) for variant in same]
        numbers += [variant.playtest.tracked["number"] for variant in same]
    assert pstdev(numbers) > 0.2  # the games' own standard error is 0.09
    assert sum(clear) <= 3


@pytest.mark.slow
def test_tune_takes_the_smallest_change_repeats_and_writes_only_when_told(game):
    flags = {
        "goal": "turns=4.8..5.6",
        "count": ["Stop: 0..6", "Walk: 5..25"],
        "bots": "random",
        "games": 1000,
    }
    first = designkit.tune(game, **flags)
    assert first["met"] and first["counts"] in [{"Stop": 3, "Walk": n} for n in (16, 17, 18)]  # 5 to 5.5
    assert first["result"]["seed"] != 0 and first["unplayable"]
    assert (game / "cards.csv").read_bytes() == CARDS.encode() and not Path("output").exists()
    second = designkit.tune(game, **flags, write=True, jobs=1)
    assert second["result"] == first["result"]
    assert (game / "cards.csv").read_bytes() == CARDS.replace("19", str(first["counts"]["Walk"])).replace(
        "Stop,1", "Stop,3"
    ).encode()


def test_tune_reaches_a_deck_size_and_an_option(game):
    goals = ["deck_size=27", "turns=16.5..17.5"]
    result = designkit.tune(game, goal=goals, count="Rest: 0..9", set="slow=0..9", bots="random", write=True)
    assert (result["met"], result["counts"], result["options"]) == (True, {"Rest": 7}, {"slow": 3})
    assert (game / "game.toml").read_text() == SETTINGS.replace("slow = 0", "slow = 3")


def test_tune_shows_the_nearest_when_the_goals_cannot_be_met(game):
    done = run_here(
        "tune",
        game,
        "--goal",
        "turns=1..2",
        "--count",
        "Stop: 1..4",
        "--train",
        20,
        "--games",
        200,
        "--write",
    )
    assert "nearest" in done.stdout and "Stop: 4" in done.stdout and "Nothing was written" in done.stderr
    assert (game / "cards.csv").read_bytes() == CARDS.encode()


def test_tune_offers_no_change_that_does_nothing_as_the_nearest(game):
    flags = {"goal": "turns=1..2", "bots": "random", "games": 200, "jobs": 1}
    assert not designkit.tune(game, set="unread=2..4", **flags)["options"]
    assert designkit.tune(game, set=["unread=2..4", "slow=1"], **flags)["options"] == {"slow": 1}


def test_where_low_numbers_win_a_strong_card_is_given_a_higher_one():
    rules = """
        from designkit import Game

        class Race(Game):
            def setup(self):
                self.shuffle(self.deck)
                self.deal(2)
                self.wind = [self.roll(20) for _ in self.players]

            def turn(self, player):
                self.end("finished")

            def score(self, player):
                return self.wind[player.seat - 1] - sum(card.minutes for card in player.hand)
    """
    cards = "name,count,minutes\nA,4,6\nB,4,7\nC,4,7\nD,4,8\nE,4,8\nF,4,9\nShortcut,2,-9\n"
    game = write_game({"cards.csv": cards, "game.toml": "players = 4", "rules.py": rules})
    said = run_here("playtest", game, "--bots", "random", "--games", 1000, "--jobs", 1).stdout
    assert re.search(r"Try Shortcut with its minutes at \d, not -9", said)


def test_the_nearest_is_the_best_that_tune_confirmed_and_not_the_last(game, monkeypatch):
    stops = iter([(3,), (1,), None])
    monkeypatch.setattr(Search, "may_meet", lambda *_: True)
    monkeypatch.setattr(_Tuner, "_worth_confirming", lambda *_: next(stops))
    result = designkit.tune(game, goal="turns=1..2", count="Stop: 1..4", bots="random", games=200, jobs=1)
    assert result["counts"] == {"Stop": 4}


@pytest.mark.slow
def test_tune_trains_few_learners_and_searches_again_when_the_change_alters_play():
    rules = """
        from designkit import Game

        class Doors(Game):
            def turn(self, player):
                door = player.choose("Open a door", ["left", "right"])
                self.track("gold", 100 * self.options.flip + self.options.bonus + 5 * (door == "right"))
                found = door == ["left", "right"][self.options.flip]
                self.end("opened", winners=[player] if found else self.players[1:])
    """
    game = write_game({"cards.csv": CARDS, "game.toml": "[options]\nflip = 0\nbonus = 0", "rules.py": rules})
    shutil.rmtree(cache_folder() / "learners", ignore_errors=True)
    trainings = []
    result = designkit.tune(
        game,
        goal="tracked.gold=106.5..107.5",
        set=["flip=0..1", "bonus=0..9"],
        games=150,
        train=200,
        progress=lambda stage, done, total: trainings.append((stage, done) == ("Training", 0)),
    )
    # The unchanged game's learner goes left, and would need a bonus of 7.
    assert (result["met"], result["options"]) == (True, {"flip": 1, "bonus": 2})
    assert sum(trainings) == 3 < result["tried"]  # the unchanged game's, and one to confirm each search
    assert len(list((cache_folder() / "learners").iterdir())) == 3


@pytest.mark.slow
@pytest.mark.parametrize("change", [parse_count("Swat: 1"), parse_set("Fish 1.value=12")])
def test_a_variant_plays_the_same_whatever_its_worker_played_before(change, kept_workers):
    def last_of(*variants):
        shutil.rmtree(cache_folder() / "learners", ignore_errors=True)
        with kept_workers(1) as pool:  # a new one
            michu = prepare(load("michu"), Plan(games=8, train=8), pool)
            playtests = [run_playtest(michu.variant(each), scope=Scope(explain=False)) for each in variants]
            return playtest_json(playtests[-1])

    assert last_of([], [change]) == last_of([change])


def test_tune_passes_over_a_winner_that_fails_only_when_it_is_confirmed(game):
    # The search plays about 250 games of a candidate, and confirming it plays 400 more.
    rules = """
        from designkit import Game

        played = []

        class Slow(Game):
            def turn(self, player):
                played.append(1)
                assert self.options.slow != 1 or len(played) < 500
                self.track("slow", self.options.slow)
                self.end("over", winners=[player])
    """
    write_game({"rules.py": rules}, game)
    flags = {"bots": "random", "games": 200, "jobs": 1}
    result = designkit.tune(game, goal="tracked.slow=1..", set="slow=0..2", **flags)
    assert (result["met"], result["options"]) == (True, {"slow": 2})
    assert [fault.split()[0] for fault in result["unplayable"]] == ["slow=1"]


def test_tune_mends_a_game_that_is_too_broken_to_train_on(game):
    write_game({"rules.py": RULES.replace("self.wait = ", "self.wait = 1 // self.options.slow * ")}, game)
    result = designkit.tune(game, goal="turns=..20", set="slow=0..3", games=100, train=20, jobs=1)
    assert (result["met"], result["options"]) == (True, {"slow": 1})


@pytest.mark.slow
@pytest.mark.parametrize("first, second", [(5, 3), (3, 5), (0, 8)])
def test_tune_with_no_ranges_evens_the_seats_and_leaves_idle_options_alone(first, second):
    rules = """
        from designkit import Game

        class HighCard(Game):
            def setup(self):
                self.shuffle(self.deck)

            def turn(self, player):
                one, two = (self.deck.draw().rank + own for own in (self.options.first, self.options.second))
                if one != two:
                    self.end("won", winners=[self.players[one < two]])
    """
    idle = "".join(f"idle_{number} = {number}\n" for number in (2, 4, 10, 30))
    settings = f"players = 2\n[options]\nfirst = {first}\nsecond = {second}\n{idle}"
    cards = "name,count,rank\n" + "".join(f"Rank {rank},10,{rank}\n" for rank in range(10))
    game = write_game({"cards.csv": cards, "game.toml": settings, "rules.py": rules})
    result = designkit.tune(game, bots="random")  # with no goal, it evens the seats
    options = {"first": first, "second": second} | result["options"]
    assert result["met"] and list(options) == ["first", "second"]
    assert options["first"] == options["second"]


ARMIES = """
    from designkit import Game, Pile

    class Armies(Game):
        def setup(self):
            for player, side in zip(self.players, self.random.sample(["Red", "Blue"], 2)):
                player.side, player.army = side, Pile()
                self.deck.give(self.deck.where(faction=side), player.army)
                self.shuffle(player.army)
                player.hand.extend(player.army.take(self.options.hand))

        def turn(self, player):
            self.end("fought")

        def score(self, player):
            return sum(card.power for card in player.hand)
"""


@pytest.mark.slow
def test_tune_tries_a_side_s_other_numbers_where_their_costs_do_not_mend_it():
    rows = [f"{side} {name},4,{side},{n},{n}" for side in ("Blue", "Red") for n, name in enumerate("ABCD", 1)]
    cards = "\n".join(["name,count,faction,cost,power", *rows]).replace("Red,4,4", "Red,4,6")
    game = write_game(
        {"cards.csv": cards, "rules.py": ARMIES, "game.toml": "players = 2\n[options]\nhand = 9"}
    )
    result = designkit.tune(game, goal="side_gap=..15%", bots="random", games=600, jobs=1)
    assert result["met"] and all(target.endswith(".power") for target in result["options"])


@pytest.mark.slow
def test_tune_mends_a_side_through_few_of_its_own_cards(pool):
    powers = {"Blue": [1, 2, 3, 4, 5, 6, 7, 8], "Red": [1, 2, 4, 5, 6, 8, 9, 9]}  # Red wins about 70%
    rows = [
        f"{side} {name},3,{side},{n}"
        for side in powers
        for name, n in zip("ABCDEFGH", powers[side], strict=True)
    ]
    files = {"cards.csv": "\n".join(["name,count,faction,power", *rows]), "rules.py": ARMIES}
    game = write_game(files | {"game.toml": "players = 2\n[options]\nhand = 4"})
    result = designkit.tune(game, goal="side_gap=..10%", bots="random", jobs=1)
    assert result["met"] and result["tried"] < 15
    assert all(target.startswith("Red ") for target in result["options"]) and len(result["options"]) <= 4

    before, overshot = (
        run_playtest(prepared(pool, game, *changes, bots="random", games=300), scope=Scope(explain=False))
        for changes in ([], ["power > 5 and faction == 'Red'.power=1"])
    )
    assert overshot.sides["Blue"].low > 0.5
    assert list(side_ladders(overshot, before)) == ["Red's cards"]


def test_tune_proposes_no_option_below_half_of_itself(pool):
    files = {"cards.csv": CARDS, "game.toml": "players = 1\n[options]\nhand = 3\nlife = 9"}
    rules = "from designkit import Game\nclass Idle(Game):\n  def turn(self, player): self.end('over', [])"
    playtest = played(pool, write_game({**files, "rules.py": rules}), bots="random", games=30)
    assert [min(each.range.values) for each in from_options(playtest)] == [2, 5]


@pytest.mark.slow
def test_tune_aims_at_a_win_rate():
    rules = """
        from designkit import Game

        class Jump(Game):
            def turn(self, player):
                self.end("jumped", winners=[player] * (self.random.randrange(20) >= self.options.gap))
    """
    game = write_game({"cards.csv": CARDS, "game.toml": "players = 1\n[options]\ngap = 6", "rules.py": rules})
    done = run_here("tune", game, "--goal", "win_rate=35%..45%", "--bots", "random", "--jobs", 1)
    assert "The goals are met with:\n  gap 12, not 6\n" in done.stdout and "of random play" in done.stdout
    with pytest.raises(designkit.DesignError, match="share of the games") as refused:
        designkit.tune(game, goal="win_rate=35..45", bots="random", jobs=1)
    assert "35%..45%" in refused.value.remedy


def stalling(stuck):
    """Games take 20 turns, but for the tenths of them that never end."""
    rules = """
        from designkit import Game

        class Stuck(Game):
            def setup(self):
                self.left = -1 if self.roll(10) <= self.options.stuck else 20

            def turn(self, player):
                self.left -= 1
                if not self.left:
                    self.end("home", winners=[self.random.choice(self.players)])
    """
    settings = f"players = 2\nturn_limit = 120\n[options]\nstuck = {stuck}\n"
    return write_game({"cards.csv": CARDS, "game.toml": settings, "rules.py": rules})


def test_tune_meets_no_goal_by_making_games_stall():
    flags = "--goal", "turns=25..45", "--set", "stuck=0..2", "--bots", "random", "--games", "200"
    said = run_here("tune", stalling(0), *flags).stdout
    assert "It keeps more games from ending" in said and "The goals are met" not in said


def test_tune_does_not_keep_stalls_for_the_sake_of_the_length(pool):
    experiment = prepared(pool, stalling(4), bots="random")
    length = guards(experiment, experiment.lineup())["turns"]
    assert 20 in length and 60 in length and 15 not in length


def test_compare_says_in_plain_words_which_finding_a_variant_ends():
    said = run_here("compare", stalling(2), "--set", "stuck=0", "--bots", "random", "--games", "100").stdout
    assert "ends the finding about games that do not end" in " ".join(said.split())
