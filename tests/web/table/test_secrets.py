"""Nothing hidden reaches a seat. Two games that differ only in their secrets must look the same to it."""

import json
import re
import tomllib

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
            self._code = rival._code = secret[0].value * 123456789  # too long to turn up by chance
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
        "game.toml": f'title = "Secrets"\nplayers = [2, 2]\n[options]\nother_world = {int(other_world)}'
        '\n[table]\nshow = ["favourite", "notes", "curse"]',
        "rules.py": RULES,
    }
    server = table(write_game(files, f"world{other_world}"), people=2, seed=987654321)
    me, rival = map(Seat, server.links)
    shown = []
    for mover in (rival, rival, rival, me, rival, me, me):
        mover.move(0)
        if (rival.look()["view"]["prompt"] or {}).get("text") == "Block?":  # in one world only
            assert me.look()["view"]["asked"] == [1]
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
    code = str(6 * 123456789)
    for secret in [*SECRET, *rivals_keys, *tokens, "987654321", code, "cannot play", "rules.py", "Block?"]:
        assert secret.lower().encode() not in sent, secret

    _, other, _, other_shown = play(table, other_world=True)
    assert plain(me.state, me.log) == plain(other.state, other.log)
    assert [plain(state, []) for state in shown] == [plain(state, []) for state in other_shown]

    onlooker = Seat(server.host)
    assert onlooker.look()["you"] is None
    assert set(onlooker.pile("seat1/hand") + onlooker.pile("seat2/hand")) == {None}
    assert "cannot play" in onlooker.state["host"]["error"]["cause"]


ROLES = """
    from designkit import Game

    class Roles(Game):
        def setup(self):
            world = self.options.other_world
            me, rival, third = self.players
            shield, rock, statue, *masks = self.deck
            self.deck.give([[rock, shield][world]], rival.hand)
            self.deck.give(statue, self.discard)
            statue.trap, statue.wounds = world, 2
            rival.mask = masks[world]
            self.deck.remove(rival.mask)
            self.traitor, self.bids = [rival, third][world], {}
            for player, role in zip(self.players, ["mine", *["quagga", "wombat"][:: 1 - 2 * world]]):
                player.role, player.secret.word, player.life = role, role * 2, 9
                player.dice, player.clues = [1 + world * (player is not me)], []
            rival.clues += ["zebu"] * world

        def turn(self, player):
            me, rival, third = self.players
            if player is me:
                me.choose("Attack", ["left", "right"])
                rival.life -= 1
                if rival.hand.where(name="Shield"):
                    rival.choose("Block?", [None, *rival.hand])
                rival.life -= 1
                self.react([rival, third], "Dodge?", name="Shield")
                self.say("{} wears {}", rival, rival.mask)
            else:
                bids = [3333, 3344] if self.options.other_world else [3311, 3322]
                player.bid = self.bids[player] = player.choose("Bid", bids)
                if player.hand.where(name="Shield"):
                    player.choose("Play a card", [None, *player.hand])

        def score(self, player):
            return getattr(player, "bid", 0) + len(player.clues) + self.discard[0].trap
"""


def roles(table, world, settings='[table]\nshow = { life = "Hearts", wounds = "Cuts", lfie = "" }'):
    files = {
        "cards.csv": "name\nShield\nRock\nStatue\nXerus\nZorilla\n",
        "game.toml": f'title = "Roles"\nplayers = 3\n[options]\nother_world = {world}  # kept\n{settings}',
        "rules.py": ROLES,
    }
    server = table(folder := write_game(files, f"roles{world}"), people=3, seed=1)
    return folder, Seat(server.host), *map(Seat, server.links)


def sent_through_a_round(table, world):
    """Each body that seat 1 is sent, without the names and keys that are drawn at random for a table."""
    _, host, me, rival, third = roles(table, world)
    me.move()
    assert "game.toml, line 6: The rules keep nothing called lfie." in host.look()["host"]["notes"][0]
    if world:
        assert rival.asked()["view"]["prompt"]["text"] == "Block?"
        waiting = me.look()["view"]
        assert waiting["asked"] == [1] and waiting["areas"][2]["counters"][0]["value"] == [{"text": "9"}]
        rival.move("pass")
        rival.move("pass")
    rival.until(lambda state: state["question"] and state["view"]["prompt"]["text"] == "Bid")
    rival.move()
    if world:
        rival.move("pass")
    third.move()
    me.asked()
    body = Seat(me.link).get("state")
    text = json.dumps(
        body | {"version": body["version"].split("-")[1], "cards": sorted(body["cards"].values(), key=str)}
    )
    names = {key: card["name"] for key, card in body["cards"].items()}
    return re.sub(r"[0-9a-f]{14}", lambda key: names[key[0]], text).replace(body["game"]["name"], ""), me


def test_roles_bids_dice_and_passes_make_no_difference_to_what_a_seat_is_sent(table):
    (one, me), (other, other_me) = (sent_through_a_round(table, world) for world in (0, 1))
    assert one == other
    sent = b"".join(me.received + other_me.received).decode().lower()
    for secret in (
        "quagga",
        "wombat",
        "zebu",
        "xerus",
        "zorilla",
        "3311",
        "3333",
        "block?",
        "dodge?",
        "traitor",
    ):
        assert secret not in sent
    assert all(word in sent for word in ('"mine"', "minemine", '"hearts"', '"cuts"', " wears "))


def test_the_host_is_asked_once_what_to_show_and_a_friend_is_told_of_a_look_at_their_hand(table):
    folder, host, me, rival, _ = roles(table, 0, settings="")

    def labels(seat):
        return {each["label"] for each in me.asked()["view"]["areas"][seat]["counters"]}

    assert {"role", "life"} <= labels(1) and not labels(2) | labels(0)
    asked = host.until(lambda state: state["view"])["host"]["undecided"]
    assert (asked["bid"], asked["traitor"], asked["wounds"]) == ("player", "game", "card")
    assert "secret" not in asked and me.request("host/show", {"names": ["role"]})[0] == 403
    assert host.host("show", names=["life", "secret"])["host"]["undecided"] == {}
    assert labels(2) == {"life"}
    text = (folder / "game.toml").read_text("utf-8")
    assert tomllib.loads(text)["table"] == {"show": {"life": "Life"}} and "# kept" in text
    assert host.host("rematch")["host"]["undecided"] == {} and labels(2) == {"Life"}

    assert rival.look()["host_looked"] == []
    Seat(f"{host.link.rsplit('/', 2)[0]}/{host.get('host/links')['own']['2']}/").look()
    assert rival.look()["host_looked"] == [2]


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


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ('getattr(player, "spy", 0)', [0, None, None]),  # only seat 2 has it, which must not show either
        ('int(hasattr(player, "spy"))', [0, None, None]),
        ('getattr(player, "_bid", 0)', [None] * 3),
        ("int(player.side is None)", [0, None, None]),
        ("self.bonus", [None] * 3),
        ('getattr(self.discard.top, "curse", 0)', [None] * 3),
        ('getattr(player.favourite, "value", 0)', [4, None, None]),
        ('self.base + player.life + getattr(self.discard.top, "no_column", 0)', [12] * 3),
    ],
)
def test_a_default_never_stands_in_for_a_hidden_attribute_in_a_score(score, expected):
    from designkit import Game
    from designkit.engine import CardDesign, GameSpec, ResumableGame
    from designkit.engine.log import Log

    class Rules(Game):
        base, bonus = 3, 0

        def setup(self):
            self.deal(1)
            self.deck.top.move(self.discard)
            self.bonus = self.discard.top.curse = self.players[1].spy = 5
            for player in self.players:
                player.favourite, player._bid, player.side, player.life = player.hand[0], 7, "red", 9

        def turn(self, player):
            player.choose("Wait", [1, 2])

        def score(self, player):
            return eval(score)

    designs = [CardDesign(index, f"Card {index}", "cards", 1, {"value": index}) for index in range(5)]
    game = ResumableGame(GameSpec(Rules, designs, {}, 3), 0)
    log = Log(game.match, 1, with_scores=True, shown=["life", "favourite"], assigned=["spy", "bonus"])
    game.start()
    log.take()
    assert log.scores == expected
    assert type(game.match.game) is Rules and game.match.players[1].spy == 5


def test_roles_are_shown_at_the_end_if_the_host_says_so_and_a_shown_number_even_at_0(table):
    rules = """
        from designkit import Game

        class Masks(Game):
            def setup(self):
                self.deal(1)
                for player, role in zip(self.players, ["cook", "quagga"]):
                    player.secret.role, player.coins = role, 0

            def turn(self, player):
                player.choose("Accuse?", [True, False])
                self.end("accused", winners=[])
    """
    settings = 'players = 2\n[table]\nshow = ["coins"]'
    server = table(write_game({"cards.csv": "name,count\nOwl,2\n", "game.toml": settings, "rules.py": rules}))
    host, me = Seat(server.host), Seat(server.links[0])
    assert [each["name"] for each in me.asked()["view"]["areas"][2]["counters"]] == ["coins"]
    game = {"game": host.look()["host"]["game_id"]}
    assert host.request("host/reveal", game)[0] == 409
    assert me.move()["ending"] and me.request("host/reveal", game)[0] == 403
    assert b"quagga" not in b"".join(me.received + host.received)
    host.host("reveal")
    assert "quagga" in json.dumps(me.look()) and me.pile("seat2/hand") == ["Owl"]
    host.host("rematch")
    assert "quagga" not in json.dumps(me.look()) and me.pile("seat2/hand") == [None]
