"""Nothing hidden reaches a seat. Two games that differ only in their secrets must look the same to it."""

import json
import re

import pytest
from seats import Seat
from workbench import write_game

OWN = ["Abacus", "Bellows", "Cauldron"]
OPEN = ["Dulcimer", "Easel"]
SECRET = ["Quagga", "Quetzal", "Quokka", "Xerus", "Zebu", "Zorilla", "Vicuna", "Wombat", "Narwhal"]
RULES = """
    from designkit import Game, Pile

    class Secrets(Game):
        def setup(self):
            me, rival = self.players
            secret = self.deck[5:]
            if self.options.other_world:
                secret.reverse()
            self.deck.give(self.deck[:3], me.hand)
            self.table, self.aside = Pile(face_up=True), Pile()
            self.deck.give(self.deck[:2], self.table)
            self.deck.give(secret[:4], rival.hand)
            self.deck.sort(key=secret.index)
            self._code = rival._code = secret[0].value * 1000
            rival.favourite = rival.hand[1]
            self.notes = {rival.hand[2]: "marked"}
            rival.hand[0].curse = secret[0].name
            rival.hand[0].under = Pile(self.deck.take(1))

        def turn(self, me):
            rival = me.opponent
            rival.see(self.deck.top)
            rival.choose(f"Keep {self.deck.top}?", [True, False], about=self.deck.top)
            rival.hand.append(rival.choose("Keep one", self.deck.take(2)))
            rival.hand.give(rival.choose("Put one aside", rival.hand[3:]), self.aside)
            me.choose("Point at one", sorted(rival.hand, key=lambda card: card.value))
            rival.choose("Block?", [None, *[c for c in rival.hand if c.name == "Quagga"]])
            self.choose_together("Vote", {rival: [c.name for c in rival.hand], me: ["aye", "nay"]})
            me.hand.give(me.choose("Play", me.hand), self.table)
            raise ValueError(f"cannot play on {rival.hand}")

        def score(self, player):
            return sum(card.value for card in player.hand)
"""


def play(table, other_world):
    rows = [f"{name},{value},The {name.upper()} text" for value, name in enumerate(OWN + OPEN + SECRET, 1)]
    files = {
        "cards.csv": "\n".join(["name,value,text", *rows]),
        "game.toml": f'title = "Secrets"\nplayers = [2, 2]\n[options]\nother_world = {int(other_world)}',
        "rules.py": RULES,
    }
    server = table(write_game(files, f"world{other_world}"), people=2, seed=987654321)
    me, rival = map(Seat, server.links)
    shown = []
    for mover in (rival, rival, rival, me, rival, me, me):
        mover.move(0)
        if (rival.look()["view"]["prompt"] or {}).get("text") == "Block?":  # in one world only
            rival.move("pass")
        shown.append(me.look())
    assert me.state["paused"]
    return server, me, rival, shown


def plain(state, log):
    """With names in place of the keys that differ from table to table."""
    text = json.dumps([state["view"], log, sorted(state["cards"].values(), key=str)])
    return re.sub(r"[0-9a-f]{14}", lambda key: state["cards"][key[0]]["name"], text)


def test_a_seat_is_sent_no_secret(table):
    server, me, rival, shown = play(table, other_world=False)
    for path in ["", "../../static/main.js", "games/x/cards", "host/replays", "host/links", "host/replays/1"]:
        me.request(path)
    me.request(f"games/{me.state['game']['name']}/cards")
    pictures = {me.get(f"faces/{key}/small.webp") for key in me.state["cards"]}
    assert len(pictures) == len(OWN + OPEN) + 1  # and the back

    sent = b"".join(me.received).lower()
    assert all(name.lower().encode() in sent for name in OWN + OPEN)
    rivals_keys = {key for key, card in rival.state["cards"].items() if card["name"] in SECRET}
    assert len(rivals_keys) >= 6
    tokens = [link.split("/")[-2] for link in (server.host, server.links[1])]
    for secret in [*SECRET, *rivals_keys, *tokens, "987654321", "6000", "cannot play", "rules.py"]:
        assert secret.lower().encode() not in sent, secret

    _, other, _, other_shown = play(table, other_world=True)
    assert plain(me.state, me.log) == plain(other.state, other.log)
    assert [plain(state, []) for state in shown] == [plain(state, []) for state in other_shown]

    onlooker = Seat(server.host)
    assert onlooker.look()["you"] is None
    assert set(onlooker.pile("seat1/hand") + onlooker.pile("seat2/hand")) == {None}
    assert "cannot play" in onlooker.state["host"]["error"]["cause"]


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("len(player.hand)", [1, 1]),
        ("player.hand[0].value", [4, None]),
        ("player.favourite.value", [4, None]),
        ("int(self.crown in player.hand)", [0, None]),
        ("player._bid", [None, None]),
    ],
)
def test_a_running_score_is_shown_only_if_the_seat_could_work_it_out(score, expected):
    from designkit import Game
    from designkit.engine import CardDesign, GameSpec, ResumableGame
    from designkit.engine.visible_scores import visible_scores

    class Rules(Game):
        def setup(self):
            self.deal(1)
            for player in self.players:
                player.favourite, player._bid = player.hand[0], 7
            self.crown = self.players[1].hand[0]

        def turn(self, player):
            player.choose("Wait", [1, 2])

        def score(self, player):
            return eval(score)

    designs = [CardDesign(index, f"Card {index}", "cards", 1, {"value": index}) for index in range(5)]
    match = ResumableGame(GameSpec(Rules, designs, {}, 2), 0).start().match
    before = visible_scores(match, None)
    assert visible_scores(match, 1) == expected
    assert visible_scores(match, None) == before and None not in before
