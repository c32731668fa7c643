"""Exploits, combinations, fair costs and trust, on a small game that is fair until a fault is planted."""

import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from tabletop import GAMES, playtested, prepared
from workbench import run_here, write_game

import designkit
from designkit.analysis.checks import Scope
from designkit.analysis.checks.branches import Gain, measure_gains
from designkit.analysis.checks.exploits import _is_always_right
from designkit.analysis.choosing import choose_variant
from designkit.analysis.comparing import ComparedVariant, MetricChange
from designkit.analysis.playtesting import run_playtest
from designkit.analysis.stats import Estimate, Sums
from designkit.analysis.summary import Finding
from designkit.simulation.strategies import Strategy

BAZAAR = GAMES / "bazaar"
LEARNERS = {"train": 3000, "games": 1000}
RANDOM = {"bots": "random", "games": 2000}


def accused(result):
    kinds = ("card", "combo", "strategy", "seat")
    return {(each["kind"], each["subject"]) for each in result["findings"] if each["kind"] in kinds}


@pytest.mark.slow
def test_cards_that_differ_as_their_costs_do_are_not_accused_and_the_unreached_is_named(pool):
    result = playtested(pool, BAZAAR, **LEARNERS)
    assert not accused(result) and result["trust"]["verdict"] != "beaten"
    assert all(card["fair_cost"] == 1 + at // 2 for at, card in enumerate(result["cards"]))
    assert result["unreached"]["endings"] == ["in debt"]
    lines = (BAZAAR / "rules.py").read_text("utf-8").splitlines()
    never_ran = [lines[each["first"] - 1].strip() for each in result["unreached"]["lines"]]
    assert never_ran == ['options.append("Beg")', "player.purse -= 1", 'self.end("in debt")']
    [question] = result["questions"]
    assert question["question"] == "Buy" and question["interval"][0] > 0.1


def test_a_bargain_gets_its_fair_cost_and_a_command_that_tests_it():
    result = designkit.playtest(BAZAAR, set="Lamp.worth=10", **RANDOM)  # as a card that costs 5
    assert accused(result) == {("card", "Lamp")} and result["cards"][2]["fair_cost"] in (4, 5, 6)
    finding = result["findings"][0]
    assert "Lamp" in run_here(*shlex.split(finding["replay"], posix="\\" not in finding["replay"])[1:]).stdout
    assert f"--given Lamp.worth=10 --set Lamp.cost={result['cards'][2]['fair_cost']}" in finding["compare"]


@pytest.mark.slow
def test_a_combination_is_named_and_its_two_cards_are_not(pool):
    result = playtested(
        pool, BAZAAR, "tea_with_silk=30", explain=False, train=3000, games=2000, effort="quick"
    )
    assert accused(result) == {("combo", "Tea + Silk")}


@pytest.mark.slow
def test_an_option_that_is_always_right_is_found_with_its_pick_rate(pool):
    result = playtested(pool, BAZAAR, "begging=4", train=1500, games=600)
    assert result["findings"][0]["subject"] == "Beg" and result["findings"][0]["changes"][0].startswith(
        "begging="
    )
    assert {each["option"]: each["rate"] for each in result["choices"]}["Beg"] > 0.9


@pytest.mark.parametrize(
    ("always", "never", "games", "found"),
    [
        (0, -0.4, 160, True),
        (-0.07, -0.4, 10_000, True),  # it has rare exceptions
        (-0.09, -0.4, 10_000, False),  # it is a real decision
        (-0.07, -0.4, 160, False),  # too few games tell which
        (0, -0.12, 10_000, False),  # one can do without it
    ],
)
def test_an_option_is_always_right_if_it_is_needed_and_surely_costs_little(always, never, games, found):
    gains = {
        Strategy(rule, "Sail"): Gain(Sums(games, games * gain, games * (gain**2 + 0.04)), wins=games / 2)
        for rule, gain in {"always": always, "never": never}.items()
    }
    assert _is_always_right(Strategy("always", "Sail"), gains) == found


@pytest.mark.slow
@pytest.mark.parametrize(("storms", "found"), [(0.02, ["Sail"]), (0.4, [])])
def test_an_option_with_rare_exceptions_is_found_but_a_real_decision_is_not(pool, storms, found):
    rules = f"""
        from designkit import Game

        class Voyage(Game):
            def setup(self):
                for player in self.players:
                    player.storm, player.miles = self.random.random() < {storms}, self.random.random()

            def turn(self, player):
                way = player.choose("Go how?", ["Sail", "Walk", "Crawl"])
                player.miles += {{"Sail": -2 if player.storm else 2, "Walk": 0, "Crawl": -1}}[way]
                player.miles += 2 * (player.storm and way == "Walk")
                if player is self.players[-1]:
                    self.end("arrived")

            def score(self, player):
                return player.miles
    """
    game = write_game({"cards.csv": "name\nRope\n", "rules.py": rules, "game.toml": "players = 2"})
    findings = playtested(pool, game, explain=False, train=1500, games=1000)["findings"]
    assert [each["subject"] for each in findings if each["kind"] == "strategy"] == found


def test_a_bot_that_beats_an_untrained_learner_is_a_finding_and_spoils_the_trust(pool):
    bot = "\nfrom designkit import bot\n@bot\ndef eager(game, me, question, options):\n    return options[0]"
    game = shutil.copytree(BAZAAR, "bazaar")
    write_game({"rules.py": (BAZAAR / "rules.py").read_text("utf-8") + bot}, game)
    result = playtested(pool, game, explain=False, train=0, games=400)
    assert result["trust"]["verdict"] == "beaten" and ("strategy", "eager") in accused(result)


@pytest.mark.slow
def test_stalls_between_weak_bots_get_no_advice(pool):
    rules = """
        from designkit import Game

        class Climb(Game):
            def setup(self):
                self.height = 0

            def turn(self, player):
                self.height = self.height + 1 if player.choose("Step", ["up", "down"]) == "up" else 0
                if self.height == 5:
                    self.end("top", winners=self.players)
    """
    game = write_game({"cards.csv": "name\nRope\n", "rules.py": rules, "game.toml": "turn_limit = 40"})
    findings = playtested(pool, game, explain=False, train=0, games=400)["findings"]
    [stall] = [each for each in findings if each["kind"] == "unfinished"]
    assert "the bots' strength" in stall["text"] and not stall["advice"]


def test_a_card_that_is_bought_and_never_played_is_not_called_too_dear_to_play(pool):
    rules = """
        from designkit import Game, Pile

        class Shop(Game):
            def setup(self):
                for player in self.players:
                    player.bought = Pile(face_up=True)
                self.shuffle(self.deck)
                self.deal(6)
                self.shop = Pile(face_up=True)
                self.deck.give(list(self.deck), self.shop)

            def turn(self, player):
                if cheap := [card for card in player.hand if card.cost < 8]:
                    player.hand.give(player.choose("Play", [*cheap, *cheap]), self.discard)
                offer = [c for c in self.shop.distinct() if c.cost < 8 or self.random.random() < 0.02]
                if self.options.shop and self.random.random() < 0.3:
                    self.shop.give(player.choose("Buy", offer), player.bought)
                if not cheap:
                    self.end("played out", winners=[player])
    """
    cards = "name,count,cost\n" + "".join(f"C{n},9,{n}\n" for n in (1, 2, 3, 4, 8))
    game = write_game(
        {"cards.csv": cards, "rules.py": rules, "game.toml": "players = 2\n[options]\nshop = 0"}
    )
    for shop in (0, 1):
        result = playtested(pool, game, f"shop={shop}", explain=False, bots="random", games=200)
        assert result["cards"][-1]["by"] == "draw"
        assert ("nobody could ever play it" in str(result["findings"])) == (not shop)


def test_cards_that_are_drawn_and_now_and_then_stolen_are_judged_by_draws_however_many_the_games(pool):
    rules = """
        from designkit import Game, Pile

        class Picnic(Game):
            def setup(self):
                self.shuffle(self.deck)
                for player in self.players:
                    player.blanket = Pile(face_up=True, owner=player)

            def turn(self, player):
                player.blanket.append(self.deck.draw())
                if len(self.deck) in (12, 13):
                    theirs = self.rivals(player)[0].blanket
                    theirs.give(player.choose("Steal", theirs), player.blanket)
                if len(self.deck) < 10:
                    self.end("eaten")

            def score(self, player):
                return sum(card.points for card in player.blanket)
    """
    cards = "name,count,points\nBun,9,2\nEgg,7,1\nFig,2,2\nNut,2,1\nCake,2,14\n"
    game = write_game({"cards.csv": cards, "rules.py": rules, "game.toml": "players = 2\n"})
    for games in (150, 900):
        result = playtested(pool, game, explain=False, bots="random", games=games)
        assert {card["by"] for card in result["cards"]} == {"draw"} and ("card", "Cake") in accused(result)


def test_quick_says_what_it_leaves_out(pool):
    result = playtested(pool, BAZAAR, effort="quick", train=50, games=400)
    assert "hunt for exploits" in result["left_out"][0] and result["questions"] == []


@pytest.fixture
def bargain():
    game = Path(shutil.copytree(BAZAAR, "bazaar"))
    cards = (game / "cards.csv").read_text("utf-8").replace("Lamp,4,2,4", "Lamp,4,2,10")
    settings = (game / "game.toml").read_text("utf-8")
    settings += '[patches.mend]\nset = ["Lamp.cost=5", "purse=10"]\n[goals]\nseat_gap = "..0.2"\n'
    return write_game({"cards.csv": cards, "game.toml": settings}, game)


@pytest.mark.slow
def test_compare_shows_the_changed_cards_impact_and_chooses_the_variant_that_mends_it(bargain):
    result = designkit.compare(bargain, set="Lamp.cost=1", patch="mend", **RANDOM)
    mended = result["variants"][2]
    assert (result["best"], mended["label"]) == ("mend", "mend") and "Lamp" in result["advice"]
    [impact] = [each for each in mended["changes"] if each["metric"] == "impact.Lamp"]
    assert impact["clear"] and impact["change"] < 0


@pytest.mark.slow
@pytest.mark.parametrize(("ties", "is_chosen"), [(0.35, True), (0.99, False)])
def test_a_variant_that_mends_a_card_and_spoils_the_game_is_not_chosen(pool, bargain, ties, is_chosen):
    def tied(share):
        return Finding(1.5 * share, "ties", None, "", "")

    base, mended = (
        run_playtest(prepared(pool, bargain, *changes, **RANDOM), scope=Scope(explain=False))
        for changes in ([], ["Lamp.cost=5", "purse=10"])
    )
    base = replace(base, findings=[replace(base.findings[0], weight=1.7), tied(0.3)])
    change = MetricChange("impact.Lamp", Estimate(-0.2, -0.3, -0.1), clear=True)
    variant = ComparedVariant("mended", (), (), replace(mended, findings=[tied(ties)]), [change])
    assert choose_variant([ComparedVariant("unchanged", (), (), base, []), variant]).is_unchanged != is_chosen


@pytest.mark.slow
def test_a_fault_that_was_only_not_found_again_is_not_called_gone(pool, bargain):
    base = run_playtest(prepared(pool, bargain, **RANDOM), scope=Scope(explain=False))
    change = MetricChange("impact.Lamp", Estimate(0, -0.1, 0.1), clear=False)
    silent = ComparedVariant("silent", (), (), replace(base, findings=[]), [change])
    assert [finding.subject for finding in base.findings] == ["Lamp"]
    assert choose_variant([ComparedVariant("unchanged", (), (), base, []), silent]).is_unchanged

    write_game({"cards.csv": (bargain / "cards.csv").read_text("utf-8").replace("Lamp", "Torch")}, bargain)
    renamed = run_playtest(prepared(pool, bargain, **RANDOM), scope=Scope(explain=False))
    shorter = MetricChange("turns", Estimate(-2, -3, -1), clear=True)
    silent = replace(silent, playtest=replace(renamed, findings=[]), changes=[shorter])
    assert choose_variant([ComparedVariant("unchanged", (), (), base, []), silent]).is_unchanged


@pytest.mark.slow
def test_tune_with_no_ranges_mends_what_the_playtest_found(bargain):
    result = designkit.tune(bargain, trials=6, write=True, **RANDOM)
    assert result["met"] and list(result["options"]) == ["Lamp.cost"] and not accused(result["result"])
    assert int(designkit.cards(bargain)["cards"][2]["fields"]["cost"]) == result["options"]["Lamp.cost"] >= 4


@pytest.mark.slow
def test_tune_does_not_meet_a_goal_by_putting_a_card_off_the_curve():
    result = designkit.tune(BAZAAR, goal="impact.Ink=0.05..", set="Ink.worth=10|40", **RANDOM)
    assert result["result"]["goals"][0]["verdict"] == "met"
    assert (result["met"], result["off_curve"]) == (False, ["Ink"])


def test_a_strategys_figures_split_a_teams_win_as_the_other_figures_do(pool):
    rules = """
        from designkit import Game, bot

        class Grab(Game):
            def turn(self, player):
                for anyone in self.players:
                    anyone.side = ["even", "odd"][anyone.seat % 2]
                grabbing = [each for each in self.players if each.choose("Do", ["wait", "grab"]) == "grab"]
                side = grabbing[0].side if grabbing else "odd"
                self.end("over", winners=[each for each in self.players if each.side == side])

        @bot
        def idle(game, me, question, options):
            return options[0]

        @bot
        def greedy(game, me, question, options):
            return options[-1]
    """
    game = write_game({"cards.csv": "name\nRope\n", "rules.py": rules})
    experiment, grab = prepared(pool, game, bots="idle"), Strategy("always", "grab")
    gain = measure_gains(experiment, experiment.lineup(), [grab], 8, "")[grab]
    same = experiment.matchup("greedy", "idle", range(1, 9), "")
    assert (gain.fair, gain.fair + gain.effect.size) == (same.fair, same.wins.value) == (0.25, 0.5)
