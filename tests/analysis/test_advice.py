"""Cards far beyond their list, the all-clear, advice that was tried, and the reasons behind a finding."""

import re
from random import Random

import pytest
from tabletop import played, playtested, prepared
from workbench import run_here, write_game

import designkit
from designkit.analysis.cards.curve import CARD_RISK, Curves
from designkit.analysis.cards.pricing import cost_steps
from designkit.analysis.cards.traits import ListColumns
from designkit.analysis.checks import Scope
from designkit.analysis.checks.remedies import _card_distances, _Search, try_remedies
from designkit.analysis.evidence import Combo, Trial
from designkit.analysis.findings import with_findings
from designkit.analysis.findings.all_clear import all_clear
from designkit.analysis.metrics.impact import Impact
from designkit.analysis.playtesting import run_playtest
from designkit.analysis.stats import Effect
from designkit.project import load, parse_set

HIGHEST = """
    from designkit import Game, Pile

    class Highest(Game):
        def setup(self):
            self.shuffle(self.deck)
            for player in self.players:
                player.row, player.luck = Pile(face_up=True), 6 * self.random.random()

        def turn(self, player):
            player.choose("Which hand?", ["left", "right"])
            player.row.append(self.deck.draw())
            if len(self.players[-1].row) == 3:
                self.end("three each")

        def score(self, player):
            return player.luck + sum(card.points for card in player.row)
"""
RUN = "name,count,points\nAnt,4,1\nBee,4,1\nCat,4,2\nDog,4,2\nEel,4,3\n"


def named(cards, impacts, error=0.01):
    """The cards that the statistics name, from made-up impacts in games of 100."""
    project = load(write_game({"cards.csv": cards}))
    curves = Curves(project, {i: Impact("draw", Effect(size / 100, error)) for i, size in enumerate(impacts)})
    return [project.designs[each.group[0]].name for each in curves.outliers(CARD_RISK)]


@pytest.mark.parametrize(
    ("cards", "impacts", "expected"),
    [
        (RUN + "Fox,4,20", [-6, -6, -4, -4, -2, 25], ["Fox"]),  # its number would explain it
        (RUN + "Fox,4,1", [-6, -6, -4, -4, -2, 25], ["Fox"]),
        (RUN + "Fox,4,20", [-2, -2, 0, 0, 2, 1], []),  # a large number that does nothing
        (RUN + "Fox,4,20", [2, 2, 2, 2, 2, -25], []),  # a penalty, as on the queen of spades
        (RUN + "Fox,4,4", [-15, -15, -5, -5, 8, 22], []),  # an ace beats a two
        (RUN.replace("Eel,4,3", "Fox,4,3"), [-12, -11, 4, 5, 20], []),  # each step is worth the same
        ("name,damage\nAnt,3\nBee,3\nCat,2\nDog,2\nFox,1", [-12, -11, 4, 5, 20], []),
        (RUN.replace("Eel,4,3", "Fox,4,3"), [-6, -6, -2, -2, 25], ["Fox"]),
        (RUN + "Fox,12,20", [-3, -2, -2, 0, 1, 4.5], ["Fox"]),  # everybody gets several
        (RUN + "Fox,4,20", [-3, -2, -2, 0, 1, 4.5], []),
        (RUN + "Wild,4,", [-3, -3, -2, -2, -1, 13], []),
        (RUN + "Fox,4,20\nHelmet,2,\nRock,15,", [1, 1, 2, 3, 4, 18, 16, -14], ["Fox"]),
    ],
)
def test_a_card_far_beyond_its_lists_run_is_named_and_one_within_it_is_not(cards, impacts, expected):
    assert named(cards, impacts) == expected


def test_eights_that_are_wild_in_every_suit_and_count_50_against_are_meant():
    rows = [f"{n} of {suit},{suit},{n},{50 if n == 8 else n}" for n in range(2, 11) for suit in "ABCD"]
    assert not named(
        "\n".join(["name,suit,rank,penalty", *rows]), [14 if "50" in row else -2 for row in rows]
    )


def test_an_outsized_number_in_a_cards_text_counts_like_one_in_a_column():
    cards = "name,text\nAnt,Gain 1 point.\nBee,Draw 2 cards.\nCat,Skip.\nDog,Hide.\nEel,Swap.\n"
    cards += "Fox,Gain {} points."
    impacts = [-12, 1, 2, 3, 12, 14]
    assert (named(cards.format(15), impacts), named(cards.format(3), impacts)) == (["Fox"], [])


def test_a_large_number_in_a_column_that_no_other_card_fills_is_outsized():
    rows = [f"{n} of Suns,{n},Gain 2 points." for n in range(1, 10)]
    cards = "\n".join(["name,rank,text,points", *rows, "Crown,10,,{}"])
    impacts = [-2, -2, -1, -1, 0, 0, 1, 1, 2, 9]
    assert (named(cards.format(16), impacts), named(cards.format(2), impacts)) == (["Crown"], [])


SHOP = """
    from designkit import Game, Pile

    class Shop(Game):
        def setup(self):
            self.stalls = [Pile(self.deck.where(name=c.name), face_up=True) for c in self.deck.distinct()]
            self.deck.clear()
            for player in self.players:
                player.bag = Pile()

        def turn(self, player):
            for _ in range(self.options.buys):
                player.bag.append(player.choose("Buy", self.stalls).pop())
            self.shuffle(player.bag)
            player.hand.append(player.bag.draw())
            if player is self.players[-1]:
                self.end("all bought")

        def score(self, player):
            return sum(card.points for card in (*player.bag, *player.hand))
"""


def shop_impacts(pool, buys, games):
    files = {"cards.csv": RUN.replace(",4,", ",9,") + "Fox,9,20", "rules.py": SHOP}
    game = write_game({**files, "game.toml": f"players = 2\n[options]\nbuys = {buys}"})
    cards = playtested(pool, game, explain=False, bots="random", games=games)["cards"]
    return {card["name"]: card for card in cards if card["by"]}


@pytest.mark.slow
def test_a_bought_card_with_an_outsized_number_is_measured_in_games_too_few_for_the_others(pool):
    measured = shop_impacts(pool, buys=1, games=400)
    # Whatever the rival's habit, the Fox wins half a game more than any other card does on average.
    assert list(measured) == ["Fox"] and measured["Fox"]["impact"] == pytest.approx(0.5, abs=0.12)


def test_a_bought_card_is_not_judged_by_drawing_it_from_ones_own_deck(pool):
    assert {name: card["by"] for name, card in shop_impacts(pool, buys=4, games=140).items()} == {
        "Fox": "choice"
    }


PRIZE = """
    from designkit import Game

    class Prize(Game):
        def setup(self):
            self.shuffle(self.deck)
            for player in self.players:
                player.points = self.random.random()

        def turn(self, player):
            taker = self.random.choice(self.players)
            player.choose("Which hand?", ["left", "right"])
            taker.points += self.options.sign * self.deck.draw().points
            if not self.deck:
                self.end("all won")

        def score(self, player):
            return player.points
"""


@pytest.mark.parametrize(("points", "sign", "expected"), [(90, 1, ["Fox"]), (90, -1, []), (8, 1, [])])
def test_a_prize_that_decides_games_is_named_and_a_penalty_is_not(pool, points, sign, expected):
    files = {"cards.csv": f"{RUN}Fox,1,{points}", "game.toml": f"players = 4\n[options]\nsign = {sign}"}
    result = playtested(pool, write_game({**files, "rules.py": PRIZE}), bots="random", games=200)
    found = [each for each in result["findings"] if each["kind"] == "card"]
    assert [each["subject"] for each in found] == expected
    for each in found:  # whoever gets it wins, and would have won anyway about one time in three
        assert each["changes"] == ["Fox.points=3"]
        assert 55 < int(re.search(r"in (\d+) games in 100", each["text"])[1]) < 78


def test_a_fault_of_the_size_that_the_all_clear_admits_is_found_nine_times_in_ten():
    random, project = Random(0), load(write_game({"cards.csv": "name\n" + "\n".join("ABCDEFGHIJKL")}))

    def curves(extra):
        return Curves(
            project,
            {i: Impact("draw", Effect(random.gauss(extra * (i == 0), 0.02), 0.02)) for i in range(12)},
        )

    sizes = [curves(0).blind_spot for _ in range(40)]
    found = [any(each.group == (0,) for each in curves(size).outliers(CARD_RISK)) for size in sizes]
    assert sum(found) >= 32 and max(sizes) < 0.2


@pytest.mark.parametrize(("costs", "highest"), [("0,1,1,0", 1), ("1,2,3,5", 7)])
def test_only_a_list_with_a_scale_of_prices_is_offered_a_higher_one(costs, highest):
    cards = "name,cost\n" + "".join(f"C{at},{cost}\n" for at, cost in enumerate(costs.split(",")))
    assert cost_steps(ListColumns(load(write_game({"cards.csv": cards})).lists[0]))[-1] == highest


def test_identical_rows_are_one_design_whose_advice_helps_and_whose_moment_shows_it(pool):
    rows = [row.replace(",4,", ",") for row in (RUN + "Fox,4,20").splitlines()[1:] for _ in range(4)]
    game = write_game({"cards.csv": "\n".join(["name,points", *rows]), "rules.py": HIGHEST})
    result = playtested(pool, game, bots="random", games=600)
    assert len({(card["name"], card["impact"]) for card in result["cards"]}) == 6
    [finding] = [each for each in result["findings"] if each["kind"] == "card"]
    assert re.match(r"Fox is too strong: a player who draws it wins \d+ more games in 100", finding["text"])
    assert re.match(r"Try Fox with its points at [1-4], not 20\. In \d+ fresh games", finding["advice"])
    after = playtested(pool, game, *finding["changes"], explain=False, bots="random", games=600, seed=1)
    assert after["cards"][-1]["impact"] < result["cards"][-1]["impact"] - 0.1
    told = designkit.replay(game, finding["games"][0], bots="random", turn=finding["turn"])
    turn = "\n".join(told["story"]).split("\nTurn ")[1]
    assert any(line.startswith("The game goes on until turn 12") for line in told["story"]) == (
        finding["turn"] < 9
    )
    assert "Fox" in turn and int(re.match(r"\d+, seat (\d)", turn)[1]) in told["winners"]


def test_a_number_that_only_moves_what_is_expected_of_a_card_is_not_advised(pool):
    """The rules ignore the weight of the Fox, whose place on the curve depends on it."""
    rules = HIGHEST.replace("card.points for", "(3 if card.name == 'Fox' else card.weight) for")
    rows = [f"C{n},3,{n // 3 + 1}" for n in range(12)]
    game = write_game({"cards.csv": "\n".join(["name,count,weight", *rows, "Fox,3,0"]), "rules.py": rules})
    experiment = prepared(pool, game, bots="random", games=1000)
    playtest = run_playtest(experiment)
    [found] = playtest.evidence.off_curve
    heavier = experiment.variant([parse_set("Fox.weight=3")])
    [after] = _card_distances(playtest, experiment.lineup(), heavier, 640).values()
    assert after.size > found.distance.size / 2


def test_where_no_number_helps_the_finding_says_so(pool):
    rules = HIGHEST.replace("card.points for", "20 * (card.name == 'Fox') for")
    result = playtested(
        pool, write_game({"cards.csv": RUN + "Fox,4,3", "rules.py": rules}), bots="random", games=400
    )
    [finding] = [each for each in result["findings"] if each["kind"] == "card"]
    assert finding["advice"].startswith("Nothing that was tried clearly helped") and not finding["changes"]


@pytest.mark.slow
def test_playtest_and_compare_give_no_all_clear_from_few_games():
    lottery = HIGHEST.partition("def score")[0].replace(
        'each")', 'each", [self.random.choice(self.players)])'
    )
    goal = "players = 4\n[goals]\nseat_gap = '..1%'"  # chance alone gives a wider gap
    game = write_game({"cards.csv": RUN, "rules.py": lottery, "game.toml": goal})
    few, many = (
        run_here("playtest", str(game), "--bots", "random", "--games", n).stdout for n in ("60", "1500")
    )
    assert "60 games are too few to tell" in few
    assert "Nothing amiss" not in few and "Still unseen could be a card that wins up to" in " ".join(
        many.split()
    )
    compared = designkit.compare(game, set="Eel.points=2", bots="random", games=60)
    assert "than the game as it is, which could not be judged" in compared["advice"]


def test_a_seat_that_stands_far_out_gets_no_all_clear_even_unconfirmed(pool):
    rules = HIGHEST.replace("player.luck +", "player.luck - player.seat +")
    game = write_game({"cards.csv": RUN, "rules.py": rules, "game.toml": "players = 2"})
    verdict = all_clear(played(pool, game, bots="random", games=600))
    assert not verdict.can_tell and re.search(r"but seat 1 won \d\d%", verdict.text)


def test_stalled_games_are_told_apart_by_who_holds_the_card_that_all_need(pool):
    rules = """
        from designkit import Game

        class Keys(Game):
            def setup(self):
                self.shuffle(self.deck)
                self.deal(4)
                self.steps = 0

            def turn(self, player):
                self.steps += all(each.hand.where(name="Key") for each in self.players)
                if self.steps == 6:
                    self.end("opened", winners=[self.random.choice(self.players)])
    """
    files = {
        "cards.csv": "name,count\nKey,2\nSand,6",
        "game.toml": "players = 2\nturn_limit = 30",
        "rules.py": rules,
    }
    finding = playtested(pool, write_game(files), bots="random", games=300)["findings"][0]
    assert "one player kept all 2 copies of Key; that was so in no finished game" in finding["text"]
    assert re.fullmatch(r"Key: [4-6]", finding["changes"][0]) and finding["turn"] == 1


def test_a_card_that_stalls_games_by_being_scarce_is_not_to_be_cut(pool):
    rules = """
        from designkit import Game

        class Keys(Game):
            def setup(self):
                self.shuffle(self.deck)
                self.deal(4)

            def turn(self, player):
                self.draw(player, refill=self.discard)
                if len(player.hand.where(name="Key")) == 2:
                    self.end("opened", winners=[player])
                next(card for card in player.hand if card.name != "Key").move(self.discard)
    """
    cards, settings = "name,count\nKey,2\nSand,7\nMud,7\nAsh,7", "players = 2\nturn_limit = 80"
    game = write_game({"cards.csv": cards, "game.toml": settings, "rules.py": rules})
    findings = playtested(pool, game, bots="random", games=400)["findings"]
    [advice] = (each["advice"] for each in findings if each["subject"] == "Key")
    assert "unfinished games first" in advice and "cut it" not in advice


@pytest.mark.parametrize(("last_round", "is_found"), [(1000, True), (1, False)])
def test_a_half_time_lead_that_says_nothing_of_the_winner_is_a_finding(pool, last_round, is_found):
    rules = f"""
        from designkit import Game

        class Rounds(Game):
            def setup(self):
                self.turns = 0
                for player in self.players:
                    player.points = 0

            def turn(self, player):
                self.turns += 1
                player.points += self.random.random() * ({last_round} if self.turns > 20 else 1)
                if self.turns == 24:
                    self.end("over")

            def score(self, player):
                return player.points
    """
    game = write_game({"cards.csv": "name\nRope", "rules.py": rules})
    findings = playtested(pool, game, bots="random", games=300)["findings"]
    assert [each["turn"] for each in findings if each["kind"] == "lead"] == [12] * is_found


@pytest.mark.parametrize(("goal", "accused"), [("..0.9", False), ("..0.05", True)])
def test_a_seats_advantage_is_a_fault_only_beyond_the_designers_goal(pool, goal, accused):
    rules = HIGHEST.replace("return player.luck", "return 2 * (player.seat == 1) + player.luck")
    game = write_game({"cards.csv": RUN, "rules.py": rules, "game.toml": f'[goals]\nseat_gap = "{goal}"'})
    findings = playtested(pool, game, bots="random", games=300)["findings"]
    assert any(each["kind"] == "seat" for each in findings) == accused
    assert not re.search(r"seat_gap|\.\.0|--", " ".join(each["text"] for each in findings))


def test_advice_for_a_rare_card_is_played_until_the_card_is_measured(pool):
    cards = RUN.replace(",4,", ",40,") + "Fox,3,20"  # drawn 11 times in 128 games
    result = playtested(
        pool, write_game({"cards.csv": cards, "rules.py": HIGHEST}), bots="random", games=1500
    )
    [finding] = [each for each in result["findings"] if each["subject"] == "Fox"]
    assert re.match(r"Try Fox with its points at \d, not 20", finding["advice"])


def test_advice_that_was_played_beside_another_cards_says_so(pool):
    game = write_game({"cards.csv": RUN + "Fox,3,20\nOwl,3,20", "rules.py": HIGHEST})
    found = [each for each in playtested(pool, game, bots="random", games=600)["findings"] if each["changes"]]
    assert len(found) == 2 and all("the other card named here also changed" in f["advice"] for f in found)


FORGE = """
    from designkit import Game, bot

    class Forge(Game):
        def setup(self):
            self.shuffle(self.deck)
            self.deal(2)
            for player in self.players:
                player.points = self.random.random()

        def turn(self, player):
            pick = player.choose("Build?", [*player.hand, "Rest"])
            if pick == "Rest":
                player.points += self.options.rest_points
            else:
                player.points += pick.points
                pick.move(self.discard)
            self.draw(player)
            if len(self.deck) < 11:
                self.end("dusk")

        def score(self, player):
            return player.points

    @bot
    def idler(game, me, question, options):
        return next((each for each in options if str(each) == "Gate"), options[-1])
"""


@pytest.mark.slow
@pytest.mark.parametrize(("rest", "is_found"), [(5, True), (0, False)])
def test_an_option_that_crowds_out_the_cards_is_blamed_and_not_the_one_card_left(pool, rest, is_found):
    """With no points for a rest, the bot shuns the same cards, but is wrong to."""
    cards = "name,count,cost,points\nNail,5,1,3\nHook,5,1,3\nLock,5,2,4\nBell,4,2,4\nGate,3,2,9\n"
    settings = f"players = 2\n[options]\nrest_points = {rest}"
    game = write_game({"cards.csv": cards, "game.toml": settings, "rules.py": FORGE})
    findings = playtested(pool, game, bots="idler", games=400)["findings"]
    assert any("Rest crowds out the cards" in each["text"] for each in findings) == is_found
    if is_found:
        [change] = (change for each in findings for change in each["changes"])
        assert findings[0]["subject"] == "Rest" and re.fullmatch(r"rest_points=[0-3]", change)
        compared = designkit.compare(game, set=["Gate.points=4", change], bots="idler", games=100, jobs=1)
        assert compared["best"] == change


MANA = """
    from designkit import Game, Pile

    class Mana(Game):
        def setup(self):
            self.shuffle(self.deck)
            for player in self.players:
                player.luck, player.row = 12 * self.random.random(), Pile(face_up=True)

        def turn(self, player):
            player.mana = self.options.mana
            player.hand.append(card := self.deck.draw())
            if card.cost <= player.mana and player.choose("Play", [card, card, card, None]):
                player.mana -= card.cost
                player.hand.give(card, player.row)
            if player is self.players[-1] and len(self.deck) < 30:
                self.end("five each")

        def score(self, player):
            return player.luck + len(player.row) + 30 * len(player.row.where(name="Drake"))
"""


def dragon_game(pool, mana):
    """The Drake is too strong at any cost that can be paid."""
    cards = "\n".join(["name,count,cost", *(f"C{n},3,{n % 6 + 1}" for n in range(12)), "Drake,3,5"])
    files = {"cards.csv": cards, "game.toml": f"players = 2\n[options]\nmana = {mana}", "rules.py": MANA}
    experiment = prepared(pool, write_game(files), bots="random", games=500)
    return experiment, run_playtest(experiment)


@pytest.mark.parametrize("mana", [6, 7])
def test_advice_does_not_price_a_card_out_of_play(pool, mana):
    playtest = dragon_game(pool, mana)[1]
    [drake] = [each for each in playtest.findings if each.kind == "card"]
    assert not drake.changes and max(map(int, re.findall(r"Drake at a cost of (\d)", drake.advice))) == mana


def test_a_card_that_is_too_strong_gets_no_second_change_for_its_part_in_a_combination(pool):
    experiment, playtest = dragon_game(pool, 6)
    playtest.evidence.combos = [Combo((0, 12), Effect(0.12, 0.02))]
    try_remedies(experiment, playtest, experiment.lineup(), experiment.lineup())
    [pair] = [each for each in with_findings(playtest).findings if each.kind == "combo"]
    assert not pair.changes and pair.advice.startswith("An untried idea: mend Drake first")


STALLS = """
    from designkit import Game, bot

    class Stalls(Game):
        def setup(self):
            self.shuffle(self.deck)
            for player in self.players:
                player.points = 4 * self.random.random()

        def turn(self, player):
            self.draw(player)
            if card := player.choose("Build", [None, *player.hand]):
                player.points += 2 * card.fame - card.upkeep - card.cost
            player.hand.give(list(player.hand), self.discard)
            if len(self.discard) == 6:
                self.end("three each")

        def score(self, player):
            return player.points

    @bot
    def builder(game, me, question, options):
        return max(options, key=lambda card: 2 * card.fame - card.upkeep - card.cost if card else 0)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("well", "change"), [("4,4,20", r"Well\.upkeep=[12]"), ("4,2,0", r"Well\.cost=[12]")]
)
def test_a_lower_cost_is_not_advised_for_a_card_that_is_of_no_use_at_any_cost(pool, well, change):
    rows = [f"C{n},3,{n // 3 + 1},{n // 3 + 1 + n % 3 // 2},{n % 3}" for n in range(12)]
    cards = "\n".join(["name,count,cost,fame,upkeep", *rows, f"Well,3,{well}"])
    game = write_game({"cards.csv": cards, "game.toml": "players = 2", "rules.py": STALLS})
    [finding] = [
        f for f in playtested(pool, game, bots="builder", games=1200)["findings"] if f["kind"] == "card"
    ]
    assert re.fullmatch(change, *finding["changes"])
    assert ("Even at the lowest cost" in finding["text"]) == ("upkeep" in change)


SIEGE = """
    from designkit import Game

    class Siege(Game):
        def setup(self):
            self.shuffle(self.deck)

        def turn(self, player):
            player.choose("Which hand?", ["left", "right"])
            if self.deck:
                player.hand.append(card := self.deck.draw())
                if card.force >= 10:
                    self.end("the gate falls", winners=[player])
"""


def test_a_change_that_only_stalls_the_game_is_not_advised(pool):
    cards = RUN.replace("points", "force") + "Ram,2,20"
    files = {"cards.csv": cards, "rules.py": SIEGE, "game.toml": "players = 2\nturn_limit = 40"}
    findings = playtested(pool, write_game(files), bots="random", games=400)["findings"]
    [ram] = [each for each in findings if each["subject"] == "Ram"]
    assert "too strong" in ram["text"] and not ram["changes"]


def test_a_change_that_came_near_is_played_again_before_nothing_is_said_to_help():
    search = _Search(Effect(0.12, 0.015), [])
    for value, after in {6: 0.11, 1: -0.15, 4: 0.055}.items():
        search.record((0, value), Trial(parse_set(f"n={value}"), "", 128, Effect(after, 0.045)))
    assert search.remedy().best is None and search.last_step() == (0, 4)
    search.record((0, 4), Trial(parse_set("n=4"), "", 128, Effect(0.02, 0.045)))
    assert search.remedy().best.games == 256 and search.last_step() == (0, 4)  # its error is still 0.032
    search.record((0, 4), Trial(parse_set("n=4"), "", 256, Effect(0.02, 0.032)))
    assert search.last_step() is None


def test_the_all_clear_names_an_outsized_number_that_gave_no_edge(pool):
    game = write_game({"cards.csv": RUN + "Fox,4,60", "rules.py": HIGHEST.replace("card.points", "0")})
    playtest = run_playtest(prepared(pool, game, bots="random", games=400), scope=Scope(explain=False))
    assert "A number on Fox is far above the others" in all_clear(playtest).text
