"""A kit says what game it plays and whether a list suits it, and advises on no game but the designer's."""

import pytest
from kit_games import kit_game, setup_in
from tabletop import playtested
from workbench import run_here, write_game

import designkit
from designkit import DesignError
from designkit.project.kits import KITS

RANDOM = {"bots": "random", "jobs": 1}
ARMIES = (
    "name,count,faction,cost,attack,health,text\nImp,12,Fire,1,9,9,{}\nEel,12,Sea,1,1,1,{}\nOx,2,,2,2,2,\n"
)


def new_game(kit, cards):
    write_game({"list.csv": cards}, ".")
    done = run_here("new", "mine", "--kit", kit, "--from", "list.csv")
    return " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize("kit", KITS)
def test_a_starter_is_told_in_a_dozen_lines(kit):
    told = run_here("new", "mine", "--kit", kit).stdout.partition("is ready")
    assert told[1] and " win" in told[0] and 6 < len(told[0].splitlines()) <= 13


def test_a_list_that_fits():
    said = new_game("duel", ARMIES.format("Guard", "Blorp."))
    assert "split by faction (Fire, Sea)" in said and "25 life" in said
    assert "2 of the 3 different cards play whole" in said and "does not fit" not in said


@pytest.mark.parametrize(
    ("kit", "cards", "cause"),
    [
        ("duel", ARMIES.format("Blorp.", "Blorp."), "under half"),
        ("duel", "name,count,cost\nA,9,1\nB,9,2\n", "'attack' and 'health'"),
        ("draft", "name,count\nA,30\nB,30\n", "no card has any"),
        ("draft", "name,count,points,Działanie\nA,30,1,Dobierz dwie karty z talii.\n", "'Działanie'"),
        ("shedding", "name,count,suit\nA,5,Red\nB,5,Blue\n", "takes 15 cards, and there are 10"),
    ],
)
def test_a_list_that_does_not_fit(kit, cards, cause):
    said = new_game(kit, cards)
    assert cause in said and "does not fit" in said and "designkit brief mine" in said
    assert "is ready" not in said


@pytest.mark.parametrize(
    ("kit", "players", "fine", "refused", "cause"),
    [
        ("duel", 2, {"start_hand": 7}, {"start_hand": 8}, "takes 9 cards, and there are 8"),
        (
            "duel",
            2,
            {"shared_deck": True, "start_hand": 7},
            {"start_hand": 8},
            "takes 17 cards, and there are 16",
        ),
        ("deck-builder", 1, {}, {"life": 6}, "needs a rival"),
        ("deck-builder", 2, {"hand_size": 10}, {"hand_size": 11}, "takes 11 cards, and there are 10"),
        ("deck-builder", 2, {"market": 20}, {"market": 21}, "takes 21 cards, and there are 20"),
        ("tricks", 4, {"hand_size": 4}, {"hand_size": 5}, "takes 20 cards, and there are 16"),
        ("tricks", 4, {"pass_cards": 4}, {"pass_cards": 5}, "cannot pass 5"),
        ("tricks", 3, {}, {"teams": True}, "two even teams"),
        ("shedding", 3, {"hand_size": 9}, {"hand_size": 10}, "takes 31 cards, and there are 30"),
        ("draft", 4, {"hand_size": 9}, {"hand_size": 10}, "takes 40 cards, and there are 36"),
        ("draft", 2, {"keep_cards": True, "hand_size": 6}, {"hand_size": 7}, "takes 42 cards"),
        ("draft", 2, {"leftover": 6}, {"leftover": 7}, "Nothing of a hand of 7"),
        ("push-your-luck", 2, {"bust": "hazards", "limit": 6}, {"limit": 7}, "the deck has 6"),
    ],
)
def test_a_deal_that_cannot_be_played(kit, players, fine, refused, cause):
    setup_in(kit_game(kit, {}, fine), players)
    with pytest.raises(DesignError, match=cause):
        setup_in(kit_game(kit, {}, fine | refused), players)


def test_effects_beside_a_kit_do_not_change_its_deal():
    folder = kit_game("duel", {}, {"start_hand": 9})
    rules = "from designkit.kits import Duel\n\nclass Mine(Duel):\n    {}\n"
    with pytest.raises(DesignError, match="takes 10 cards"):
        setup_in(write_game({"rules.py": rules.format("pass")}, folder))
    setup_in(write_game({"rules.py": rules.format("def setup(self): super().setup()")}, folder))


def test_no_advice_on_balance_while_much_is_unplayed(pool):
    settings = 'kit = "duel"\n[goals]\nside_gap = "..0.1"\n'
    folder = write_game({"cards.csv": ARMIES.format("", ""), "game.toml": settings})
    findings = playtested(pool, folder, explain=False, bots="random", games=100)["findings"]
    assert "side" in [each["kind"] for each in findings]

    write_game({"cards.csv": ARMIES.format("", "Blorp.")})
    [finding] = designkit.playtest(folder, games=100, **RANDOM)["findings"]
    assert finding["kind"] == "unplayed" and "12 of the 26 cards" in finding["text"]
    compared = designkit.compare(folder, set="Imp.attack=1", games=60, **RANDOM)
    assert compared["best"] == "unchanged" and "no advice" in compared["advice"]
    with pytest.raises(DesignError, match="no advice"):
        designkit.tune(folder, **RANDOM)


def test_phrases_say_what_a_column_is():
    cards = "name,count,Tide,Bite,Shell,text\nEel,20,1,2,3,Give a unit +1 Bite.\n"
    folder = write_game({"cards.csv": cards, "game.toml": 'kit = "duel"\n'})
    said = designkit.check(folder)["problems"][0]["text"]
    assert 'cost = "Your header" under [cards.roles]' in said and '"Your header" = "attack" under' in said
    own = 'kit = "duel"\n[phrases]\nTide = "mana"\nbite = "attack"\nShell = "health"\n'
    folder = write_game({"cards.csv": cards, "game.toml": own}, "own")
    assert not designkit.check(folder)["problems"]
    [eel] = setup_in(folder).designs
    assert [eel.values[name] for name in ("cost", "attack", "health")] == [1, 2, 3]


def test_a_card_that_is_summoned_must_be_a_token():
    [problem] = designkit.check(kit_game("duel", {"Cub": "Summon a Bear.", "Howl": "Summon a Wolf."}))[
        "problems"
    ]
    assert problem["card"] == "Cub" and "add Token to its type" in problem["text"]
