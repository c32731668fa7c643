"""Commands that read what release 2 stored."""

from pinning import Call

PLAYED = {"players": 2, "bots": "random", "games": 20, "jobs": 1}
PEOPLE = "people.games people.tables people.questions people.fun people.length people.comments"
CALLS = {
    "cards": Call("cards", ["orchard"], {}, "designs total cards"),
    "looks": Call("looks", ["orchard"], {}, "look"),
    "playtest": Call("playtest", ["orchard"], PLAYED, f"{PEOPLE} warnings"),
    "playtest-corrected": Call("playtest", ["skirmish"], PLAYED, PEOPLE),
}


def options_of(seat):
    """The cards that a seat at the table is asked to choose from."""
    state = seat.asked()
    return sorted(state["cards"][steps[0]["card"]]["name"] for steps in state["view"]["prompt"]["options"])
