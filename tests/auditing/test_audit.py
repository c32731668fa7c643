"""One small game in three styles, with slips planted in it."""

import json
import re
from pathlib import Path

import pytest
from workbench import run_here, write_game

import designkit
from designkit.auditing.audit import find_problems
from designkit.project import load
from designkit.simulation.setup import make_setup

CARDS = """
name,count,type,cost,text
Apple,10,Fruit,0,
Ladder,3,Action,0,Draw 2 cards.
Market Day,3,Action,1,Gain 3 coins.
Magpie,3,Action,1,Target loses 2 coins and you gain 1 star.
Storm,2,Event,0,Each player loses 1 coin.
Scarecrow,3,Reaction,0,Cancel a Magpie.
Beehive,3,Building,0,"At the start of your turn, gain 1 star."
"""
RULES = """
from designkit import Game, Pile, effect


class Orchard(Game):
    def setup(self):
        self.shuffle(self.deck)
        self.deal(2)
        for player in self.players:
            player.coins, player.stars, player.farm = 9, 0, Pile(face_up=True)

    def turn(self, player):
        if not self.deck:
            self.end("deck empty")
        player.stars += len(player.farm.where(name="Beehive"))
        card = self.deck.draw()
        if card.type == "Event":
            self.discard.append(card)
            return self.act(card, player)
        player.hand.append(card)
        playable = [card for card in player.hand if card.type not in ("Reaction", "Event")]
        if card := player.choose("Play a card", [None, *playable]):
            player.coins -= card.cost
            player.hand.give(card, self.discard if card.type == "Action" else player.farm)
            if not self.is_scared(card, player.opponent):
                self.act(card, player)

    def is_scared(self, card, rival):
        crows = rival.hand.where(name="Scarecrow") if card.name == "Magpie" else []
        if crows and (crow := rival.choose("Scare it?", [None, crows[0]])):
            rival.hand.give(crow, self.discard)
            return True

    def score(self, player):
        return player.stars

    #Ladder|Draw 2 cards.
    def ladder(self, player):
        player.hand.extend(self.deck.take(2))

    #Market Day|Gain 3 coins.
    def market_day(self, player):
        player.coins += 3

    #Magpie|Target loses 2 coins and you gain 1 star.
    def magpie(self, player):
        player.opponent.coins -= 2
        player.stars += 1

    #Storm|Each player loses 1 coin.
    def storm(self, player):
        for each in self.players:
            each.coins -= 1

    def act(self, card, player):
"""
ACTING = {
    "branches": """
        if card.name == "Ladder":
            self.ladder(player)
        elif card.name == "Market Day":
            self.market_day(player)
        elif card.name == "Magpie":
            self.magpie(player)
        elif card.name == "Storm":
            self.storm(player)
""",
    "table": """
        table = {"Ladder": self.ladder, "Market Day": self.market_day}
        table |= {"Magpie": self.magpie, "Storm": self.storm}
        if function := table.get(card.name):
            function(player)
""",
    "getattr": """
        if function := getattr(self, card.name.lower().replace(" ", "_"), None):
            function(player)
""",
    "effects": """
        self.resolve(card, player)
""",
}


def orchard(old="", new="", style="branches"):
    rules = RULES + ACTING[style].lstrip("\n")
    rules = re.sub(r"#(.*)\|(.*)", r'@effect("\1", "\2")', rules) if style == "effects" else rules
    rules = rules if style == "effects" else rules.replace(", effect", "")
    assert old in rules + CARDS
    files = {"rules.py": rules, "cards.csv": CARDS}
    return write_game(
        {"game.toml": "players = 2", **{name: text.replace(old, new) for name, text in files.items()}}
    )


def found(game, pool, remember=False):
    """As a playtest finds them."""
    project = load(game)
    mode = project.modes[0]
    return [
        (each.kind, each.subject)
        for each in find_problems(project, mode, make_setup(project, mode, 2), pool, 60, remember)
    ]


def problems(result):
    return [(each["kind"], each["subject"]) for each in result["problems"]]


def did(result, name):
    [card] = [card for card in result["cards"] if card["name"] == name]
    return {each["what"]: each["share"] for each in card["did"]}


@pytest.mark.slow
@pytest.mark.parametrize("style", ACTING)
def test_each_card_is_seen_to_do_what_it_says(style):
    result = designkit.audit(orchard(style=style))
    assert problems(result) == [] and result["error"] is None
    assert did(result, "Market Day") == {
        "its cost: your coins −1": 1,
        "your coins +3": 1,
        "it goes to the discard pile": 1,
    }
    magpie = did(result, "Magpie")
    assert magpie["your rival’s coins −2"] + magpie["it is answered with Scarecrow"] == pytest.approx(
        1, abs=0.002
    )
    assert any(what.endswith("each player’s coins −1") for what in did(result, "Storm"))
    assert did(result, "Beehive")["with it, your stars +1"] == 1
    assert did(result, "Scarecrow")["when played in answer: the card that it answers comes to nothing"] == 1


SLIPS = {
    "less": ("coins += 3", "coins += 2", "number", "Market Day"),
    "more": ("take(2)", "take(3)", "number", "Ladder"),
    "wrong sign": ("opponent.coins -= 2", "opponent.coins += 2", "number", "Magpie"),
    "wrong player": ("player.opponent.coins -= 2", "player.coins -= 2", "number", "Magpie"),
    "wrong thing": ("coins += 3", "stars += 3", "number", "Market Day"),
    "half missing": ("        player.stars += 1\n", "", "no-effect", "Magpie"),
    "one left out": ("each in self.players:", "each in [player.opponent]:", "number", "Storm"),
    "empty": ("player.coins += 3", "pass", "no-effect", "Market Day"),
    "passive twice": ("stars += len(", "stars += 2 * len(", "number", "Beehive"),
    "passive missing": ('len(player.farm.where(name="Beehive"))', "0", "no-effect", "Beehive"),
    "no cancel": ("return True", "return False", "no-effect", "Scarecrow"),
    "lost": ("rival.hand.give(crow, self.discard)", "rival.hand.remove(crow)", "lost-card", "Scarecrow"),
    "never offered": ("Ladder,3,Action", "Ladder,3,Reaction", "never-offered", "Ladder"),
    "leak": ("        playable =", "        player.drew = card.name\n        playable =", "leak", "drew"),
}


TOGETHER = [  # each on another card
    ("less", "more", "wrong sign", "one left out", "passive twice"),
    ("wrong thing", "half missing", "passive missing", "leak"),
    ("empty", "wrong player", "lost", "never offered"),
    ("no cancel",),
]


@pytest.mark.slow
@pytest.mark.parametrize("slips", TOGETHER, ids=", ".join)
def test_a_slip_is_named_under_its_card(slips, pool):
    assert sorted(slip for each in TOGETHER for slip in each) == sorted(SLIPS)
    game = orchard()
    for old, new, *_ in map(SLIPS.get, slips):
        [path] = [path for path in (game / "rules.py", game / "cards.csv") if old in path.read_text()]
        path.write_text(path.read_text().replace(old, new))
    assert sorted(found(game, pool)) == sorted(SLIPS[slip][2:] for slip in slips)


@pytest.mark.slow
@pytest.mark.parametrize("style", ["table", "effects"])
def test_slips_are_found_in_other_styles(style, pool):
    assert found(orchard("coins += 3", "coins += 4", style), pool) == [("number", "Market Day")]


def test_a_cost_that_is_not_paid(pool):
    assert found(orchard("player.coins -= card.cost", "pass"), pool) == [
        ("number", "Market Day"),
        ("number", "Magpie"),
    ]


def test_a_misspelt_name_is_told_under_the_card():
    result = designkit.audit(orchard('== "Ladder"', '== "Lader"'))
    assert problems(result) == [("unknown-name", "Ladder"), ("no-effect", "Ladder")]
    assert "Lader" in result["problems"][0]["text"]


@pytest.mark.slow
def test_changed_text_is_stale_until_it_is_accepted_or_the_rules_change(pool):
    assert found(orchard(), pool, remember=True) == []
    reworded = orchard("Cancel a Magpie.", "Cancel any bird.")
    assert found(reworded, pool, remember=True) == found(reworded, pool) == [("stale", "Scarecrow")]
    assert problems(designkit.audit(reworded, accept=True)) == found(reworded, pool) == []


@pytest.mark.slow
def test_an_accepted_problem_is_worth_a_look_until_the_card_or_the_rules_change(pool):
    game = orchard("coins += 3", "coins += 2")
    rules = (game / "rules.py").read_text().replace("take(2)", "take(1)")
    (game / "rules.py").write_text(rules)
    both = [("number", "Ladder"), ("number", "Market Day")]
    assert problems(designkit.audit(game, accept=True)) == both
    result = designkit.audit(game, card="market day", accept=True)
    assert problems(result) == []
    assert result["cards"][0]["doubts"][0].startswith("Market Day says “Gain 3 coins”, but")
    assert found(game, pool) == both[:1]
    advice = designkit.playtest(game, bots="random", games=60, jobs=1)["findings"][0]["advice"]
    assert "--card Ladder --accept" in advice
    (game / "cards.csv").write_text(CARDS.lstrip().replace("Gain 3", "Gain 4"))
    assert ("number", "Market Day") in found(game, pool)
    (game / "cards.csv").write_text(CARDS.lstrip())
    (game / "rules.py").write_text(rules.replace("deal(2)", "deal(3)"))
    assert found(game, pool) == both


@pytest.mark.slow
def test_an_acceptance_goes_with_the_game_and_can_be_taken_back(pool, tmp_path, monkeypatch):
    game = orchard("coins += 3", "coins += 2")
    (game / "rules.py").write_text((game / "rules.py").read_text().replace("take(2)", "take(1)"))
    for name in ("Ladder", "Market Day"):
        designkit.audit(game, card=name, accept=True)
    game = game.rename(game.with_name("moved"))
    monkeypatch.setenv("DESIGNKIT_CACHE", str(tmp_path / "another cache"))
    assert found(game, pool) == []
    with pytest.raises(designkit.DesignError, match="opposite"):
        designkit.audit(game, accept=True, unaccept=True)
    assert problems(designkit.audit(game, card="ladder", unaccept=True)) == [("number", "Ladder")]
    assert found(game, pool) == [("number", "Ladder")]
    assert len(problems(designkit.audit(game, unaccept=True))) == 2
    (game / ".accepted.json").write_text('{"accepted": [7]}')
    assert len(found(game, pool)) == 2


@pytest.mark.slow
def test_text_that_an_effect_does_not_play_cannot_be_accepted():
    game = orchard(style="effects")
    (game / "cards.csv").write_text(CARDS.lstrip().replace("Gain 3", "Lose 3"))
    assert problems(designkit.audit(game, card="Market Day", accept=True)) == [("stale", "Market Day")]


def test_a_game_with_prose_and_no_rules_is_sent_to_the_brief():
    with pytest.raises(designkit.DesignError, match="designkit brief"):
        designkit.audit(write_game({"cards.csv": CARDS, "rules.md": "Draw a card, and play a card."}))


def test_text_that_is_mended_to_fit_the_rules_is_not_stale(pool):
    game = orchard("coins += 3", "coins += 2")
    found(game, pool, remember=True)
    (game / "cards.csv").write_text(CARDS.lstrip().replace("Gain 3", "Gain 2"))
    assert found(game, pool) == []


@pytest.mark.slow
def test_the_command_and_its_page_with_pictures():
    game = orchard("coins += 3", "coins += 2")
    done = run_here("audit", game, "--json")
    page = Path("output/game/audit.html").read_text(encoding="utf-8")
    assert done.returncode == 1 and json.loads(done.stdout)["problems"][0]["subject"] == "Market Day"
    for words in (
        "hand: 2 cards",
        "coins: 9",
        "“deck empty”: the highest score wins",
        "Your coins +2",
        "<img",
    ):
        assert words in page
    assert "self." not in page and "player." not in page.replace("player.<", "")
    other = run_here("audit", game, "--card", "ladder")
    assert other.returncode == 0 and "you draw 2 cards" in other.stdout and "Market" not in other.stdout[:200]
    assert Path("output/game/audit.html").read_text(encoding="utf-8") == page  # an audit repeats
    assert "Did you mean 'Ladder'" in run_here("audit", game, "--card", "Lader").stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("coins += 3", "gold += 3", "while Market Day was being played"),
        ("class Orchard(Game):", "class Orchard(Game)", "Python cannot read this"),
        ("player.coins += 3", 'while player.choose("Again?", [1, 2]): pass', "for ever"),
        ('self.end("deck empty")', "return", "No game came to an end"),
    ],
)
def test_rules_that_fail_or_never_end_still_give_a_page(old, new, cause):
    done = run_here("audit", orchard(old, new))
    page = Path("output/game/audit.html").read_text(encoding="utf-8")
    assert done.returncode == 1 and cause in done.stdout and cause in page and "Market Day" in page
    assert new not in page or new == "return"


def test_a_playtest_leads_with_the_problems_and_gives_no_verdict():
    result = designkit.playtest(orchard("coins += 3", "coins += 2"), bots="random", games=200, jobs=1)
    first, impacts = result["findings"][0], {card["name"]: card["impact"] for card in result["cards"]}
    assert (first["kind"], first["subject"], first["leads"]) == ("number", "Market Day", True)
    assert impacts["Market Day"] is None and impacts["Beehive"] is not None


def test_what_no_game_reached_names_the_card_and_no_decorator():
    marking = "def marked(function):\n    function.marked = True\n    return function\n\n\nclass Orchard"
    game = orchard("Ladder,3,Action", "Ladder,3,Reaction")
    rules = (
        (game / "rules.py")
        .read_text()
        .replace("class Orchard", marking)
        .replace("    def act", "    @marked\n    def act")
    )
    (game / "rules.py").write_text(rules)
    unreached = designkit.playtest(game, bots="random", games=100, jobs=1)["unreached"]
    assert unreached["cards"] == ["Ladder"] and all(each["first"] > 10 for each in unreached["lines"])


def test_replay_tells_each_moment_of_a_card():
    game, told = orchard(), 0
    for number in (1, 2, 3):
        whole = designkit.replay(game, number, bots="random", jobs=1)["story"]
        story = designkit.replay(game, number, bots="random", jobs=1, card="Market Day")["story"]
        plays = [
            [line.strip() for line in lines if "Play a card: Market Day" in line] for lines in (whole, story)
        ]
        assert plays[0] == plays[1] and not any("Play a card: Apple" in line for line in story)
        told += len(plays[1])
    assert told


def test_replay_does_not_say_that_a_card_which_only_scores_did_nothing():
    rules = """
from designkit import Game


class Gems(Game):
    def setup(self):
        self.deal(2)

    def turn(self, player):
        player.choose("Smile?", [True, False])
        self.end("done")

    def score(self, player):
        return sum(card.points for card in player.hand)
"""
    game = write_game(
        {"cards.csv": "name,count,points\nPearl,12,3\n", "game.toml": "players = 2", "rules.py": rules}
    )
    story = " ".join(designkit.replay(game, 1, bots="random", jobs=1, card="Pearl")["story"])
    assert "Seat 2 scores 6 for 2 copies of Pearl." in story and "did nothing" not in story


@pytest.mark.slow
def test_a_kit_has_its_read_back():
    result = designkit.audit(Path(designkit.__file__).parent / "starter/kits/duel")
    [card] = [card for card in result["cards"] if card["name"] == "Blueprint"]
    assert problems(result) == [] and "draw 2 cards" in card["read_back"][0]
    assert did(result, "Blueprint")["you draw 2 cards from your deck"] > 0.5
