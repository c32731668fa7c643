"""What release 2 stored still opens, whole.

`workspace/`, `draft.json` and `recorded.json` were made with release 2 itself, by `record.py`.
They never change.
"""

import hashlib
import json
import os
import re
import shutil
from collections import Counter
from html import unescape
from pathlib import Path

import pytest
from live_page import live_page
from pinning import as_command, check_call, read_recorded, text_of
from release2_calls import CALLS, PLAYED, options_of
from seats import Seat, Server

import designkit

HERE = Path(__file__).parent
RECORDED = read_recorded(HERE)


@pytest.fixture(autouse=True)
def workspace(tmp_path):
    shutil.copytree(HERE / "workspace", tmp_path, dirs_exist_ok=True)


@pytest.fixture
def table():
    """Start a game's table as it was started then."""
    servers = []

    def start(game):
        servers.append(Server(game, "--seed", 1, "--people", {"orchard": 2, "skirmish": 1}[game]))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


def stored_games(game):
    paths = sorted(Path().glob(f"cards/{game}/playtests/*.json"))
    return {path.stem: json.loads(path.read_bytes()) for path in paths}


def counts(game):
    return {card["name"]: card["count"] for card in designkit.cards(game)["cards"]}


@pytest.mark.parametrize("name", CALLS)
def test_each_call_gives_what_it_gave(name):
    check_call(CALLS[name], as_command, RECORDED["results"][name])


@pytest.mark.parametrize(("game", "hidden"), [("orchard", "Points"), ("lists/heroes.csv", "Health")])
def test_a_look_and_roles_print_what_they_printed(game, hidden):
    def words(text):
        return Counter(re.findall(r"\w+", re.sub(r"revision \w+", "", text)))

    text = text_of(designkit.print(game)["files"][0])
    assert words(RECORDED["texts"][game]) - words(text) == Counter()
    assert hidden not in text


def test_the_roles_are_those_that_were_chosen():
    def roles(result):
        return {each["column"]: each["role"] for each in result["columns"]}

    assert roles(designkit.looks("orchard")).items() >= roles(RECORDED["results"]["looks"]).items()
    heroes = designkit.looks("lists/heroes.csv")
    assert (heroes["look"], roles(heroes)["Attack"], roles(heroes)["Health"]) == ("party", "cost", "hide")


@pytest.mark.parametrize(
    ("game", "layout", "more", "reworded", "words"),
    [("orchard", None, "Apple", "Bee", "each Fruit"), ("skirmish", "duplex", "Bear", "Blast", "a Beast")],
)
def test_only_what_changed_since_the_last_print_is_printed(game, layout, more, reworded, words):
    cards = Path("cards", game, "cards.csv")
    cards.write_bytes(cards.read_bytes().replace(words.encode(), f"{words} at all".encode()))
    designkit.count(game, f"{more}: +1")
    result = designkit.print(game, changed=True, layout=layout)
    old = {"name": reworded, "count": counts(game)[reworded]}
    assert (result["take_out"], result["put_in"]) == ([old], [{"name": more, "count": 1}, old])


def test_an_export_replaces_what_the_manifest_lists_and_nothing_else():
    with pytest.raises(designkit.DesignError, match=r"quantities\.csv|back\.png"):
        designkit.export("orchard", to="png", only=["Pear"], output="order")
    Path("order/sketch.png").write_bytes(b"mine")
    designkit.count("skirmish", "Blast: 0")
    designkit.export("skirmish", to="png", output="order")
    assert {file.name for file in Path("order").glob("*.png")} == {"Bear.png", "sketch.png"}


def test_an_output_that_was_retouched_since_stays():
    retouched = Path("order/Bear.png").read_bytes() + b"\0"
    Path("order/Bear.png").write_bytes(retouched)
    with pytest.raises(designkit.DesignError, match=r"Bear\.png"):
        designkit.export("skirmish", to="png", output="order")
    assert Path("order/Bear.png").read_bytes() == retouched


def test_the_draft_can_be_undone_and_saved():
    def changes(parts):
        return {each["label"]: (each["saved"], each["wanted"]) for each in parts["draft"]["changes"]}

    # Release 2 named a draft after the folder of its game.
    folder = os.fsencode(os.path.normcase(Path("cards/orchard").resolve()))
    stored = Path(os.environ["DESIGNKIT_CACHE"], "drafts", f"{hashlib.sha256(folder).hexdigest()[:32]}.json")
    stored.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(HERE / "draft.json", stored)
    with live_page("orchard") as page:
        assert changes(page.parts) == {"Apple": ("8", "10"), "Piñata": ("3", "2"), "hand_size": ("4", "5")}
        assert page.parts["draft"]["held"] == []
        page.do("save")
        page.until(lambda parts: not changes(parts))
        assert counts("orchard") == {"Apple": 10, "Pear": 6, "Cherry": 8, "Bee": 6, "Piñata": 2}
        assert "hand_size = 5" in Path("cards/orchard/game.toml").read_text("utf-8")
        for _ in range(4):  # the first step, which release 2 saved, is still in the history
            page.do("undo")
        assert changes(page.until(lambda parts: "Bee" in changes(parts)))["Bee"] == ("6", "5")


def test_the_report_shows_the_comments():
    page = unescape(Path(designkit.playtest("orchard", **PLAYED)["files"][0]).read_text("utf-8"))
    for comment in RECORDED["results"]["playtest"]["people"]["comments"]:
        assert comment["text"] in page


def test_finished_games_replay_and_the_game_in_play_goes_on(table):
    *finished, (in_play, before) = stored_games("orchard").items()
    server = table("orchard")
    zoe, ravi, host = *map(Seat, server.links), Seat(server.host)
    assert server.result["resumed"]
    assert options_of(ravi) == RECORDED["offered"]
    assert [seat["name"] for seat in ravi.state["seats"][:2]] == ["Zoë", "Ravi"]
    assert not zoe.look()["question"]  # her secret pick is kept
    ravi.move()
    zoe.asked()
    after = stored_games("orchard")[in_play]
    assert after["answers"][:4] == [*before["answers"], *before["held"]]

    assert [each["name"] for each in host.get("host/replays")["games"]] == [name for name, _ in finished][
        ::-1
    ]
    for name, game in finished:
        replay = host.get(f"host/replays/{name}")
        assert (replay["ending"], replay["error"]) == (game["ending"], None)
        assert stored_games("orchard")[name] == game


CORRECTIONS = {
    "scores differently": "def score(self, player): return super().score(player) + 1",
    "asks something else": "def setup(self): super().setup(); self.players[1].choose('Well?', ['a', 'b'])",
    "refuses the cards": "def setup(self): raise ValueError('no Piñatas')",
}


def test_a_game_that_cannot_be_replayed_says_why_and_keeps_its_result_and_comments(table):
    host, before = Seat(table("orchard").host), stored_games("orchard")
    name, game = next(iter(before.items()))
    winners = " and ".join(["Zoë", "Ravi", "Bot 3"][seat - 1] for seat in game["ending"]["winners"])
    for correction, method in CORRECTIONS.items():
        rules = f"from designkit.kits import Draft\nclass Corrected(Draft):\n    {method}\n"
        Path("cards/orchard/rules.py").write_text(rules, "utf-8")
        status, answer = host.request(f"host/replays/{name}")
        assert status == 409 and answer["place"].endswith(f"{name}.json"), correction
        assert ("no Piñatas" if "raise" in method else "a different game") in answer["cause"]
        for words in (
            "cannot be replayed",
            f"won by {winners}",
            "One more round",
            "on Pear: Always the best",
        ):
            assert words in answer["cause"]
    assert len(host.get("host/replays")["games"]) == 2
    assert stored_games("orchard")[name] == game


def test_a_game_with_a_card_that_release_2_misread_is_never_shown_with_another_result(table):
    [(name, game)] = stored_games("skirmish").items()
    status, answer = Seat(table("skirmish").host).request(f"host/replays/{name}")
    if status == 200:
        assert (answer["ending"], answer["error"]) == (game["ending"], None)
    else:
        assert "won by Zoë on turn 11" in answer["cause"] and "on Bear: Too cheap" in answer["cause"]
    assert stored_games("skirmish")[name] == game
