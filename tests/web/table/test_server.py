"""The table through its addresses: what is kept, who may do what, and what the host can do."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from seats import Seat
from workbench import run_here, write_game

import designkit
from designkit.errors import DesignError
from designkit.simulation.table_records import Feedback
from designkit.web import machine_secret
from designkit.web.table import hosting

CARDS = "name,count,value\nFox,4,1\nOwl,4,2\nElk,4,3\n"
RULES = """
    from designkit import Game, Pile

    class Highest(Game):
        def setup(self):
            self.shuffle(self.deck)
            self.deal(self.options.hand)
            for player in self.players:
                player.kept = Pile(face_up=True)

        def turn(self, player):
            player.hand.give(player.choose("Keep a card", player.hand), player.kept)
            assert len(player.kept) < 99
            if not any(each.hand for each in self.players):
                self.end("hands empty")

        def score(self, player):
            return sum(card.value for card in player.kept[:2])
"""


def game(rules=RULES):
    return write_game(
        {"cards.csv": CARDS, "game.toml": "players = [2, 3]\n[options]\nhand = 3", "rules.py": rules}
    )


def record(folder, which=-1):
    records = [json.loads(path.read_bytes()) for path in (folder / "playtests").glob("*.json")]
    return sorted(records, key=lambda each: each["dealt"])[which]


def token(seat):
    return seat.link.split("/")[-2]


def finish(seat):
    while not seat.asked()["ending"]:
        seat.move()


@pytest.mark.slow
def test_a_game_keeps_its_moves_and_its_cards_through_an_edit_and_a_kill(serve):
    folder = game()
    server = serve(folder, "--players", 2)
    links, seat = server.links, Seat(server.host)
    seat.move()
    before = seat.asked()
    hand, kept = seat.pile("seat1/hand"), seat.pile("seat1/kept")

    write_game(
        {"cards.csv": "name,count,value\nYak,20,9\n", "game.toml": "players = [2, 3]\n[options]\nhand = 1"}
    )
    server.kill()
    server.start()
    assert server.links == links and server.result["resumed"]
    after = seat.until(lambda state: state["version"] != before["version"])
    assert (seat.pile("seat1/hand"), seat.pile("seat1/kept"), len(hand)) == (hand, kept, 2)
    assert after["question"] == before["question"]
    assert "have changed since this game was dealt" in after["host"]["notes"][0]
    assert seat.request(f"host/replays/{after['game']['name']}")[0] == 409  # it would show every hand

    finish(seat)
    first, scores = seat.state["game"]["name"], seat.state["ending"]["scores"]
    values = {"Fox": 1, "Owl": 2, "Elk": 3}
    assert scores[0] == sum(values[name] for name in seat.pile("seat1/kept")[:2])
    seat.host("rematch")
    assert seat.pile("seat1/hand") == ["Yak"]

    owl = next(key for key, card in seat.get(f"games/{first}/cards").items() if card["name"] == "Owl")
    seat.get(
        f"games/{first}/feedback", {"fun": 4, "length": "short", "change": "<b>\x1b", "cards": {owl: "Dull"}}
    )
    assert record(folder, 0)["feedback"] == [
        {"seat": 1, "fun": 4, "length": "short", "change": "<b>", "cards": {"Owl": "Dull"}}
    ]
    assert record(folder, 0)["version"] == 1 and links[0].split("/")[-2] not in json.dumps(record(folder, 0))

    film = seat.get(f"host/replays/{first}")
    assert film["ending"]["scores"] == scores and len(film["entries"]) == 7
    rival = seat.get(f"host/replays/{first}/0")["areas"][2]["zones"][0]["cells"][0]["piles"][0]
    assert len(rival["cards"]) == 3 and {film["cards"][key]["name"] for key in rival["cards"]} <= set(values)


def test_a_token_allows_its_own_seats_moves_once_and_nothing_else(table):
    folder = game()
    server = table(folder, people=2, players=2)
    one, two, host = *map(Seat, server.links), Seat(server.host)
    move = {"question": one.asked()["question"], "option": 0}
    assert two.request("move", move)[0] == 409
    assert host.request("move", move)[0] == 403
    for option in (-1, 3, True, "0", None, 1.5):
        assert one.request("move", {**move, "option": option})[0] in (400, 409)
    for body in (b"[", b"[]", b"[" * 30_000, b"\xff"):
        assert one.request("move", body)[0] == 400
    assert record(folder)["answers"] == []

    with ThreadPoolExecutor(4) as taps:
        statuses = sorted(taps.map(lambda _: one.request("move", move)[0], range(4)))
    assert statuses == [200, 409, 409, 409]
    two.move()
    assert one.request("move", move)[0] == 409  # from a tab that still shows the first question
    assert len(record(folder)["answers"]) == 2

    game_id = {"game": host.look()["host"]["game_id"]}
    for path, body in [
        ("take-back", game_id),
        ("rematch", game_id),
        ("seats/2", {"bot": True}),
        ("links", None),
    ]:
        assert one.request(f"host/{path}", body)[0] == 403
    assert one.look()["host"] is None
    assert b"<svg" in host.get("host/qr/2.svg")

    assert host.request("host/take-back", game_id)[0] == 200
    assert host.request("host/take-back", game_id)[0] == 409
    assert len(record(folder)["answers"]) == 1 and two.asked()["question"]

    host.host("seats/2", bot=True)
    one.get("join", {"name": " Ann\u202e\n" + "n" * 99})
    finish(one)
    assert one.state["seats"][0]["name"] == "Ann " + "n" * 20
    assert {answer["by"] for answer in record(folder)["answers"] if answer["seat"] == 2} == {"bot"}

    stranger = Seat(server.links[0][:-3] + "/")
    assert {stranger.request("state")[0] for _ in range(100)} == {404, 429}
    assert one.request("state?wait=0")[0] == 200
    with pytest.raises((AssertionError, ConnectionError, OSError)):
        one.get("join", {"name": "n" * 70_000})


def test_a_link_works_without_its_last_slash_and_a_second_table_does_not_replace_the_game():
    def play(seat):
        assert b"<title>The table" in Seat(seat.link.rstrip("/")).get("")
        seat.move()
        assert visit(folder, join, players=2) != token(seat)
        return token(seat)

    def join(seat):
        seat.get("join", {"name": "Ann"})
        return token(seat)

    first = visit(folder := game(), play, players=2)
    assert visit(folder, token, players=2) == first


def test_a_stored_game_that_cannot_go_on_is_kept_and_another_is_dealt():
    visit(folder := game(), Seat.move, players=2)
    [path] = (folder / "playtests").glob("*.json")
    stored = record(folder)
    stored["mode"] = "gone"
    del stored["cards"]["rules_class"]  # as in release 2, which could not do without the mode
    path.write_text(json.dumps(stored))
    assert path.name in visit(folder, Seat.asked, players=2)["host"]["notes"][0]
    assert json.loads(path.read_text()) == stored


def test_a_deck_builder_of_release_2_goes_on_though_the_kit_now_asks_more():
    def play(seat):
        for _ in range(12):
            seat.move()
        return where(seat)

    def where(seat):
        return seat.asked()["view"]["turn"], seat.pile("seat1/hand"), seat.pile("seat1/discard")

    cards = "name,count,type,cost,start,text\nShell,10,Treasure,0,5,+1 Coin\nJetty,60,Victory,2,,\n"
    cards += 'Loan,10,Treasure,1,5,"+1 Coin. You may trash a card from your hand."\n'
    settings = 'kit = "deck-builder"\nplayers = [1, 2]\nturn_limit = 20'
    folder = write_game({"cards.csv": cards, "game.toml": settings})
    before = visit(folder, play, players=1)
    [path], stored = (folder / "playtests").glob("*.json"), record(folder)
    old = [each for each in stored["answers"] if each["question"] != "Play a treasure"]
    assert len(old) < len(stored["answers"])
    del stored["cards"]["kit"]
    path.write_text(json.dumps(stored | {"answers": [each | {"asked_at": n} for n, each in enumerate(old)]}))
    assert visit(folder, where, players=1) == visit(folder, where, players=1) == before
    assert [each["asked_at"] for each in record(folder)["answers"]] == [
        *range(len(record(folder)["answers"]))
    ]


def test_a_bug_shows_its_line_to_the_host_and_the_game_goes_on_once_it_is_mended(table):
    folder = game(RULES.replace("< 99", "< 2"))
    server = table(folder, players=2)
    host, guest = Seat(server.host), Seat(server.links[0])
    host.move()
    host.move()
    error = host.state["host"]["error"]
    assert error["place"].endswith("rules.py, line 12") and "assert len(player.kept) < 2" in error["cause"]
    assert guest.look()["paused"] and "assert" not in json.dumps(guest.state)
    kept = host.pile("seat1/kept")

    game(RULES.replace("def turn(self, player):", "def turn(self, player)"))
    status, refusal = host.request("host/try-again", {"game": host.state["host"]["game_id"]})
    assert status == 409 and "line 10" in refusal["place"]

    game(RULES.replace("self.deal(", "self.next_player = self.players[1]; self.deal("))
    assert "followed only up to move 0" in host.host("try-again")["host"]["error"]["cause"]

    game()
    assert not host.host("try-again")["paused"]
    finish(host)
    assert host.pile("seat1/kept")[:2] == kept and len(record(folder)["answers"]) == 6


@pytest.mark.slow
def test_a_secret_choice_outlasts_a_kill_and_is_taken_back_for_everyone(serve):
    picks = 'self.choose_together("Keep a card", {p: p.hand for p in self.players})'
    line = f"[p.hand.give(card, p.kept) for p, card in {picks}.items()]"
    folder = game(
        RULES.replace('player.hand.give(player.choose("Keep a card", player.hand), player.kept)', line)
    )
    server = serve(folder, "--people", 2)
    one, two, host = *map(Seat, server.links), Seat(server.host)
    assert one.asked()["question"] and two.asked()["view"]["prompt"]["secret"]
    two.move(2)
    chosen = two.pile("seat2/hand")[2]
    assert two.pile("seat2/kept") == []
    server.kill()
    server.start()
    one, two, host = *map(Seat, server.links), Seat(server.host)
    assert two.until(lambda state: state["view"])["question"] is None
    assert [step["text"] for step in two.state["view"]["picked"]] == [chosen]
    one.move()
    one.until(lambda _: one.pile("seat2/kept"))
    assert one.pile("seat2/kept") == [chosen] and len(one.pile("seat3/kept")) == 1
    host.host("take-back")
    assert one.asked()["question"] and two.asked()["question"] and two.pile("seat2/kept") == []


def test_a_replay_of_a_playtests_game_is_that_game_and_ends_on_its_winner(table):
    folder = game()
    told = designkit.replay(folder, 7, bots="random", jobs=1)
    host = Seat(table(folder, replay=7, train=40, jobs=1).host.partition("?")[0])
    film = host.get("host/replays/7")
    assert (film["ending"]["scores"], film["ending"]["winners"]) == (told["scores"], told["winners"])
    chances = host.get("host/replays/7/chances")["chances"]
    assert len(chances) == len(film["entries"])
    assert all(sum(row) == pytest.approx(1, abs=0.01) for row in chances)
    assert [seat for seat, chance in enumerate(chances[-1], 1) if chance] == told["winners"]
    assert not (folder / "playtests").exists()

    run = designkit.playtest(folder, bots="random", games=8, jobs=1)["replay"].split()[-1]
    write_game({"cards.csv": "name,count,value\nYak,20,9\n", "rules.py": RULES.replace("[:2]", "")})
    again = Seat(table(folder, replay=7, run=run, jobs=1).host.partition("?")[0]).get("host/replays/7")
    assert again["ending"] == film["ending"]
    assert {card["name"] for card in again["cards"].values()} >= {"Fox", "Owl", "Elk"}


def test_a_request_that_fails_after_the_table_has_stopped_prints_no_traceback(monkeypatch, caplog):
    asked, stopped, requests = threading.Event(), threading.Event(), []

    def train(*_):
        requests.append(threading.current_thread())
        asked.set()
        stopped.wait(60)
        raise RuntimeError("cannot schedule new futures after shutdown")

    def ask_and_stop(result):
        threads.submit(Seat(result["host"]).request, "host/replays/1/chances")
        assert asked.wait(60)
        raise KeyboardInterrupt

    monkeypatch.setattr("designkit.web.table.replays.Replays.chances", train)
    with ThreadPoolExecutor(1) as threads:
        designkit.table(game(), bots="random", port=0, open=False, on_ready=ask_and_stop)
        stopped.set()
    requests[0].join(60)
    assert "Traceback" not in caplog.text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"people": 4}, "is for 2 to 3 players, not 4"),
        ({"people": 3, "players": 2}, "3 people cannot sit at a table of 2"),
        ({"people": -1}, "people cannot play"),
        ({"public_url": "example.com"}, "not the address of a site"),
        ({"port": 70_000}, "Port 70000"),
        ({"bots": "randm"}, "Did you mean 'random'"),
        ({"run": "0123abcd"}, "only for its replays"),
        ({"run": "0123abcd", "replay": 1, "bots": "random", "jobs": 1}, "does not have the cards and bots"),
        ({"replay": "last night"}, "There is no game 'last night'"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_served(flags, message):
    with pytest.raises(DesignError, match=message):
        designkit.table(game(), open=False, **{"port": 0, **flags})


def test_a_list_without_rules_is_sent_to_the_exports():
    done = run_here("table", write_game({"cards.csv": CARDS}), "--no-open", "--port", 0)
    assert done.returncode == 1 and "--to vtt" in done.stderr


def test_links_use_the_public_address_and_the_host_stays_local():
    threads = set(threading.enumerate())

    def stop(result):
        raise KeyboardInterrupt

    result = designkit.table(
        game(), people=2, port=0, open=False, public_url="https://example.com/t1/", replay=1, on_ready=stop
    )
    assert [link.rsplit("/", 2)[0] for link in result["links"]] == ["https://example.com/t1/t"] * 2
    assert result["host"].startswith("http://127.0.0.1:")
    for thread in set(threading.enumerate()) - threads:
        thread.join(30)
        assert not thread.is_alive()


def test_the_home_networks_address_is_preferred(monkeypatch):
    ips = [
        SimpleNamespace(ip=ip, is_IPv4=True) for ip in ("127.0.0.1", "172.17.0.1", "192.168.1.20", "10.8.0.2")
    ]
    monkeypatch.setattr(hosting.ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])
    assert hosting.network_address() == "192.168.1.20"


def visit(folder, act, **flags):
    """Start the table, do something at the host's link, and stop it again."""
    results = []

    def wait(result):
        results.append(act(Seat(result["host"])))
        raise KeyboardInterrupt

    designkit.table(folder, bots="random", pace=0, port=0, open=False, seed=1, on_ready=wait, **flags)
    return results[0]


def comment(seat, name, **given):
    seat.get(f"games/{name}/feedback", {"fun": None, "length": None, "change": "", "cards": {}} | given)


def test_an_old_version_has_its_own_table_and_its_games_count_for_it():
    for hand in (3, 2, 4):
        folder = write_game({"game.toml": f"players = 2\n[options]\nhand = {hand}"}, game().name)
        designkit.version(folder, f"hand {hand}")

    def begin(seat):
        seat.move()
        return seat.state["game"]

    def play(seat):
        finish(seat)
        return seat.state["game"]

    today, old = visit(folder, begin), visit(f"{folder}@hand 3", play)
    assert old["name"] != today["name"] and old["title"].endswith("hand 3")
    assert visit(folder, begin)["name"] == today["name"]
    assert [each["version"] for each in designkit.version(folder)["played"] if each["table"]] == ["hand 3"]


def test_a_game_goes_on_as_dealt_whatever_is_edited():
    zaps = "name,count,cost,attack,health,text\nBolt,40,0,,,Zap\n"
    settings = 'kit = "duel"\n[phrases]\nZap = "Deal {} damage to the enemy hero"'
    duel = write_game({"cards.csv": zaps, "game.toml": settings.format(1)}, "zaps")
    own = write_game({"game.toml": "players = 2\n[options]\nhand = 3"}, game().name)

    def where(seat):
        return (
            token(seat),
            seat.asked()["question"],
            [(area["counters"], area["score"]) for area in seat.state["view"]["areas"]],
        )

    def move(seat):
        seat.move(1)
        return where(seat)

    before = [visit(folder, move) for folder in (duel, own)]
    write_game({"game.toml": settings.format(5)}, duel.name)
    edits = {"game.toml": "players = [3, 5]\n[modes.new]\n[options]\nhand = {3 = 1}"}
    write_game(edits | {"rules.py": RULES.replace("card.value", "100")}, own.name)
    assert [visit(folder, where) for folder in (duel, own)] == before
    assert "sum(" not in json.dumps(record(own))  # a record holds no code


def test_names_and_comments_outlast_a_restart_a_second_sending_and_a_take_back():
    folder = game()

    def play(seat):
        seat.get("join", {"name": "Ann"})
        finish(seat)
        comment(seat, name := seat.state["game"]["name"], fun=4, change="Too short")
        return name

    def go_on(seat):
        state = seat.until(lambda state: state["view"])
        assert (state["game"]["name"], state["seats"][0]["name"], bool(state["ending"])) == (
            name,
            "Ann",
            True,
        )
        comment(seat, name, length="long", change="More owls")
        assert not seat.host("take-back")["ending"]
        assert seat.host("rematch")["seats"][0]["name"] == "Ann"
        seat.move()

    name = visit(folder, play)
    ending = record(folder)["ending"]
    visit(folder, go_on)
    visit(folder, lambda seat: comment(seat, name, change="And elks"))
    first = record(folder, 0)
    assert first["ending"] == ending
    assert first["feedback"] == [
        {"seat": 1, "fun": 4, "length": "long", "change": "Too short\nMore owls\nAnd elks", "cards": {}}
    ]


@pytest.mark.parametrize(
    ("earlier", "later", "kept"),
    [
        ("a", "", "a"),
        ("", "b", "b"),
        ("a", "a, b", "a, b"),
        ("not so", "no", "not so\nno"),
        ("a\nb", "b", "a\nb"),
    ],
)
def test_a_later_comment_joins_an_earlier_one(earlier, later, kept):
    feedback = Feedback(1, change=earlier, cards={"Owl": earlier})
    feedback.add(Feedback(1, change=later, cards={"Owl": later}))
    assert (feedback.change, feedback.cards) == (kept, {"Owl": kept})


def test_a_game_left_to_a_bot_is_not_peoples_but_its_comments_count():
    def play(seat):
        seat.move()
        seat.host("seats/1", bot=True)
        comment(seat, seat.until(lambda state: state["ending"])["game"]["name"], change="Dull")

    visit(folder := game(), play)
    people = designkit.playtest(folder, bots="random", games=2, jobs=1)["people"]
    assert (people["games"], [each["text"] for each in people["comments"]]) == (0, ["Dull"])


def test_the_bot_advises_the_winning_move_and_a_blunder_is_a_turning_point():
    rules = """
        from designkit import Game

        class Doors(Game):
            def turn(self, player):
                for _ in range(3):
                    player.choose("Warm up", ["hop", "skip"])
                door = player.choose("Open a door", ["goat", "car", "sheep"])
                self.end("opened", winners=[player if door == "car" else player.opponent])
    """

    def play(seat):
        for _ in range(3):
            seat.move()
        advised = seat.get("advice", {"question": seat.asked()["question"]})["option"]
        assert seat.request("advice", {"question": "an old one"})[0] == 409
        name = seat.move("goat")["game"]["name"]
        return advised, seat.get(f"games/{name}/turning-points")["moves"]

    advised, moves = visit(folder := game(rules), play, players=2, train=600, jobs=1)
    assert advised == 1 and record(folder)["answers"][-1]["by"] == "advised"
    assert (moves[-1]["picked"], moves[-1]["after"]) == ([{"text": "goat"}], 0) and moves[-1]["before"] > 0.5
    assert len(moves) <= 3 and all(abs(each["after"] - each["before"]) > 0.02 for each in moves)


def test_tables_that_start_together_keep_their_links_after_a_restart(monkeypatch, tmp_path):
    def write_slowly(*arguments):
        time.sleep(0.1)
        write(*arguments)

    write = machine_secret.write_cache
    monkeypatch.setenv("DESIGNKIT_CACHE", str(tmp_path / "new cache"))
    monkeypatch.setattr(machine_secret, "write_cache", write_slowly)
    with ThreadPoolExecutor(3) as pool:
        first = set(pool.map(lambda _: machine_secret.machine_secret(), range(3)))
    assert first == {machine_secret.machine_secret()}
