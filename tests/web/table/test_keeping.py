"""Nothing that people typed is lost, and a game goes on as it was dealt."""

import json

import pytest
from seats import Seat
from test_server import RULES, finish, game, record
from workbench import write_game

import designkit
from designkit.simulation.table_records import Feedback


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


def test_a_game_goes_on_as_dealt_whatever_is_edited():
    zaps = "name,count,cost,attack,health,text\nBolt,40,0,,,Zap\n"
    settings = 'kit = "duel"\n[phrases]\nZap = "Deal {} damage to the enemy hero"'
    duel = write_game({"cards.csv": zaps, "game.toml": settings.format(1)}, "zaps")
    own = write_game({"game.toml": "players = 2\n[options]\nhand = 3"}, game().name)

    def where(seat):
        return (
            seat.link.split("/")[-2],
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
    assert (
        len(moves) == 3
        and (moves[-1]["picked"], moves[-1]["after"]) == (["goat"], 0)
        and moves[-1]["before"] > 0.5
    )
