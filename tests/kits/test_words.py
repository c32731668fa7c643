"""The designer's keywords and nouns on the cards and in the rulebook, and no bookkeeping in the logs."""

import re
import shutil
from pathlib import Path

import pytest
from kit_games import kit_game, setup_in, staged
from pypdf import PdfReader
from workbench import ROOT, give_playing_time, run_here, words_in, write_game

import designkit
from designkit.engine import observe
from designkit.kits.read_back import read_back
from designkit.project import load
from designkit.project.kit_terms import KitTerms, _terms
from designkit.project.kits import KITS
from designkit.simulation.rules.card_text import read_card_text

EMBERWAKE = Path(__file__).with_name("emberwake")
PHRASES = {
    "Swift": "Charge",
    "Scout {n}": "Draw {n} cards",
    "Captain": "hero",
    "Roba {n} cartas": "Draw {n} cards",
}


@pytest.mark.parametrize(
    "printed",
    [
        "[Swift], [Divine Shield]. [Death]: [Scout 2].",
        "[Taunt] (Enemies must attack this first.)\n[Battlecry]: [stun] an enemy unit.",
        "Give a unit [Guard] until end of turn.",
        "Summon a Guard. Summon Guard Dog. Attack the Captain. Drain 2 life. {shield}",
        "**Guard**. Swift.",
        "Roba 2 cartas.",
    ],
)
def test_what_is_bold(printed):
    terms = KitTerms(load(kit_game("duel", {}, phrases=PHRASES)))
    assert terms.bold(re.sub(r"[][]", "", printed)) == printed.replace("[", "<b>").replace("]", "</b>")


@pytest.mark.parametrize("kit", KITS)
def test_every_word_that_is_bold_is_played(kit):
    forms = {"keywords": "{}", "labels": "{}: draw a card.", "verbs": "{} an enemy unit."}
    texts = [
        form.format(w)
        for kind, form in forms.items()
        for ws in _terms(kit).get(kind, {}).values()
        for w in ws
    ]
    texts = [text.replace("Enrage: draw a card", "Enrage: +1 attack") for text in texts]
    which = {"duel": 1, "deck-builder": 3}.get(kit, 0)
    cards = {f"X{n}": (which * ("Next turn" not in text), text) for n, text in enumerate(texts)}
    assert not setup_in(kit_game(kit, cards)).unplayed


@pytest.mark.parametrize("is_own_look", [False, True])
def test_keywords_print_in_bold_and_call_for_no_reprint(is_own_look):
    def bold_words():
        found = []
        PdfReader(designkit.print(folder)["files"][0]).pages[0].extract_text(
            visitor_text=lambda text, _, __, font, ___: (
                font and "Bold" in font["/BaseFont"] and found.append(text)
            )
        )
        return " ".join(found)

    folder = write_game({"cards.csv": "name,cost,attack,health,text\nOx,1,1,1,Guard. Death: draw a card.\n"})
    if is_own_look:
        look = (ROOT / "templates/default/card.xml.j2").read_text("utf-8")
        write_game({"card.xml.j2": look + "{# mine #}"}, "templates/game")
    assert "Guard" not in bold_words()
    record = Path("output/game/last-print.json").read_bytes()
    write_game({"game.toml": 'kit = "duel"'})
    bold = bold_words()
    assert "Guard" in bold and "Death" in bold and "draw" not in bold
    assert Path("output/game/last-print.json").read_bytes() == record


@pytest.mark.slow
def test_the_rulebook_has_the_designer_s_words_and_no_others():
    text = words_in(designkit.rulebook(shutil.copytree(EMBERWAKE, "ember"))["files"][0])
    for words in (
        "enemy Captain to 0",
        "Take your Embers",
        "Bulwark Enemy creatures must",
        "Armor N Prevent N",
    ):
        assert words in text
    for word in (
        "Swift",
        "Venom",
        "Siphon",
        "Arrival",
        "Last Gasp",
        "Stun",
        "Kindle",
        "mulligan",
        "down to 7",
    ):
        assert word in text.partition("An example")[0]
    assert not re.findall(
        r"\b(Guard|Charge|Deadly|Drain|Death|Dawn|(?<!Flash )Freeze|hero|units?|mana|marks|faction)\b", text
    )


def test_the_rules_and_the_example_use_the_designer_s_nouns():
    nouns = '[phrases]\nBite = "attack"\nShell = "health"\nHull = "life"\n'
    files = {
        "cards.csv": "name,count,cost,Bite,Shell,text\nEel,30,1,2,3,Deal 1 damage to the enemy hero.\n",
        "game.toml": f'kit = "duel"\n{nouns}[rulebook]\nminutes = "5"\n',
    }
    text = words_in(designkit.rulebook(write_game(files))["files"][0])
    assert "reaches its Shell" in text and "equal to its Bite" in text and "’s Hull is now" in text
    assert not re.findall(r"\b(life|health)\b", text)


def test_a_keyword_in_a_column_of_its_own_is_defined():
    cards = "name,count,cost,attack,health,Taunt,Deathrattle\nOx,9,1,1,1,yes,\nImp,9,1,1,1,,Draw a card.\n"
    give_playing_time(folder := write_game({"cards.csv": cards, "game.toml": 'kit = "duel"\n'}))
    text = words_in(designkit.rulebook(folder)["files"][0])
    assert "Taunt Enemy units must" in text and "Deathrattle Happens" in text and "Attack Happens" not in text


@pytest.mark.parametrize(
    ("kit", "text", "said", "kept"),
    [
        ("duel", "Freeze an enemy unit.", "will miss its next attack", "crystals"),
        ("push-your-luck", "Draw 2 more cards.", "must turn up 2 more", "skips"),
    ],
)
def test_bookkeeping_is_for_the_bots_alone(kit, text, said, kept):
    folder = kit_game(kit, dict.fromkeys("ABC", text))
    log = run_here("replay", folder, "1", "--bots", "random").stdout
    assert said in log and not re.findall("marks|full health|crystals|must draw|is bust|skips", log)
    assert kept in [place.name for place in observe(staged(kit, {}).match, 1).values]


def read_backs(cards, **settings):
    project = load(kit_game("duel", cards, **settings))
    played = read_card_text(project, project.modes[0])
    return [read_back(played, each) for each in played.designs[-len(cards) :]]


@pytest.mark.parametrize(
    ("text", "plays"),
    [("Your other {}s have +1/+0.", True), ("Destroy any {}.", True), ("Destroy any {}s.", False)],
)
def test_a_noun_of_the_designer_s_keeps_its_plural(text, plays):
    cards = {"Own": (1, text.format("Critter")), "Plain": (1, text.format("unit"))}
    own, plain = read_backs(cards, phrases={"Critter": "unit"})
    assert own == plain and bool(own) == plays


def test_a_plural_without_an_s():
    cards = {"Merfolk": (1, "Your other Merfolk have +1/+0."), "Net": "Destroy enemy Merfolk."}
    assert list(map(bool, read_backs(cards))) == [True, False]


def test_a_count_is_not_the_card_of_that_name():
    cards = {"Toss": "Discard a card.", "Dump": "Discard 2 cards."}
    beside = read_backs({"A": "", "2": ""} | cards)[2:]
    assert all(beside) and beside == read_backs(cards)
