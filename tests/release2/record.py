"""Made all that designkit stored in `workspace/`, with `draft.json` and `recorded.json`.

It is only for release 2 (commit 51123d9): `PYTHONPATH=tests python tests/release2/record.py`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from random import Random

from live_page import live_page
from pinning import as_command, in_a_copy, text_of, write_recorded
from release2_calls import CALLS, options_of
from seats import Seat, Server

HERE = Path(__file__).resolve().parent
CHANCE = Random(1)


def designkit(*words):
    subprocess.run([sys.executable, "-m", "designkit", *words], check=True)


def choose_look(game, look, roles):
    with live_page(game) as page:
        page.do("look", name=look)
        for header, role in roles.items():
            page.do("role", list=page.parts["cards"][0]["list_id"], header=header, role=role)


def print_and_export():
    designkit("print", "orchard")
    designkit("print", "skirmish", "--layout", "duplex")
    designkit("export", "skirmish", "--to", "png", "-o", "order")
    texts = {"orchard": text_of("output/orchard/cards.pdf")}
    designkit("print", "lists/heroes.csv")
    texts["lists/heroes.csv"] = text_of("output/heroes/cards.pdf")
    shutil.rmtree("output/heroes")
    return texts


def make_draft(cache):
    """A count that was saved, two that were not, and an option."""
    with live_page("orchard") as page:
        cards = {card["name"]: card["id"] for card in page.parts["cards"]}
        options = {option["name"]: option["id"] for option in page.parts["draft"]["options"]}
        page.do("count", id=cards["Bee"], by=1)
        page.do("save")
        page.do("count", id=cards["Apple"], by=2)
        page.do("count", id=cards["Piñata"], by=-1)
        page.do("option", id=options["hand_size"], value="5")
    [draft] = (cache / "drafts").glob("*.json")
    shutil.move(draft, HERE / "draft.json")


def play(seats, moves=1000):
    """People choose at random, and bots answer in between."""
    while moves and not seats[0].look()["ending"]:
        for seat in seats:
            if (state := seat.look())["question"]:
                seat.move(CHANCE.randrange(len(state["view"]["prompt"]["options"])))
                moves -= 1


def comment(seat, fun, length, change, cards):
    game = f"games/{seat.until(lambda state: state['ending'])['game']['name']}"
    keys = {card["name"]: key for key, card in seat.get(f"{game}/cards").items()}
    cards = {keys[name]: text for name, text in cards.items()}
    seat.get(f"{game}/feedback", {"fun": fun, "length": length, "change": change, "cards": cards})


def play_orchard():
    """Two finished games, and a third in which Zoë has picked in secret and Ravi has not."""
    server = Server("orchard", "--people", 2, "--seed", 1)
    zoe, ravi, host = *map(Seat, server.links), Seat(server.host)
    zoe.get("join", {"name": "Zoë"})
    ravi.get("join", {"name": "Ravi"})
    play([zoe, ravi])
    comment(zoe, 4, "short", "One more round", {"Piñata": "¿Por qué <b>1</b> punto?"})
    comment(ravi, 2, "right", "", {"Pear": "Always the best pick"})
    host.host("rematch")
    play([zoe, ravi])
    comment(ravi, 5, None, "Fewer bees", {})
    host.host("rematch")
    play([zoe, ravi], moves=2)
    zoe.move()
    offered = options_of(ravi)
    server.stop()
    return offered


def play_skirmish():
    """Release 2 misread Blast, and asked for one target, so a corrected kit cannot follow this game."""
    server = Server("skirmish", "--seed", 1)
    zoe = Seat(server.links[0])
    zoe.get("join", {"name": "Zoë"})
    play([zoe])
    comment(zoe, 3, "long", "Blast should hit them all", {"Bear": "Too cheap"})
    server.stop()


def main():
    with tempfile.TemporaryDirectory() as cache, chdir(HERE / "workspace"):
        os.environ["DESIGNKIT_CACHE"] = cache
        choose_look("orchard", "plain", {"Weight": "cost", "Points": "hide", "Designer notes": "show"})
        choose_look("lists/heroes.csv", "party", {"Attack": "cost", "Health": "hide"})
        make_draft(Path(cache))
        texts = print_and_export()
        offered = play_orchard()
        play_skirmish()
        results = {name: in_a_copy(HERE, as_command, call) for name, call in CALLS.items()}
    write_recorded(HERE, {"texts": texts, "offered": offered, "results": results})


if __name__ == "__main__":
    main()
