"""A drafted count never moves to another card."""

import tempfile
from itertools import count, permutations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from workbench import write_game

from designkit.errors import DesignError

CARDS = "Imp,3,1 Golem,2,5 Wisp,1,2"
STRIKES = "Strike,2,1 Strike,2,2 Strike,2,3 Imp,3,1"
LEVELS = "L1,2,0 L2,2,0 L3,2,0"
COPIES = "Goat,1,0 Goat,1,0 Goat,1,0 Imp,3,1"


def listed(rows, header="name,count,cost"):
    return "\n".join([header, *rows.split(), ""])


def drafted(drive, rows):
    """The second card has 10 more."""
    page = drive(write_game({"cards.csv": listed(rows)}))
    page.do("count", id=page["cards"][1]["id"], by=10)
    return page


def saved(page):
    page.do("save")
    return (page.game / "cards.csv").read_text()


@pytest.mark.parametrize(
    ("before", "after", "written"),
    [
        (CARDS, "Golem,2,5 Wisp,1,2 Imp,3,1", "Golem,12,5 Wisp,1,2 Imp,3,1"),
        (CARDS, "Bat,1,1 Imp,3,2 Golem,2,5 Wisp,7,2", "Bat,1,1 Imp,3,2 Golem,12,5 Wisp,7,2"),
        (CARDS, "Imp,3,1 Golem,2,5 Bat,1,1 Wisp,1,2", "Imp,3,1 Golem,12,5 Bat,1,1 Wisp,1,2"),
        (CARDS, "Golem,2,5 Wasp,1,2", "Golem,12,5 Wasp,1,2"),
        (STRIKES, "Imp,3,1 Strike,2,3 Strike,2,2 Strike,2,1", "Imp,3,1 Strike,2,3 Strike,12,2 Strike,2,1"),
        (COPIES, "Imp,3,1 Goat,1,0 Goat,1,0 Goat,1,0", "Imp,3,1 Goat,1,0 Goat,11,0 Goat,1,0"),
        ("Goat,1,0 Goat,2,0 Goat,3,0", "Goat,3,0 Goat,1,0 Goat,2,0", "Goat,3,0 Goat,1,0 Goat,12,0"),
    ],
)
def test_a_change_follows_a_row_that_is_the_same(drive, before, after, written):
    page = drafted(drive, before)
    page.write("cards.csv", listed(after))
    assert (saved(page), page.held, page.changes) == (listed(written), [], [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (CARDS, listed("Imp,3,1 Elder,2,6 Wisp,1,2 Golem,2,3")),
        (CARDS, listed("Imp,3,1 Elder,2,6 Wisp,1,2 Golem,2,5")),
        (CARDS, listed("Bat,1,1 Imp2,3,1 Elder,2,6 Wisp,1,2 Golem,2,5 Imp,3,1")),
        (CARDS, listed("Golem,2,5 Wisp,1,2 Imp,3,1 Elder,2,6")),
        (CARDS, listed("Imp,3,1 Elder,2,6 Golem,2,5 Wisp,1,2")),
        (CARDS, listed("Imp,3,1 Golem,2,6 Wisp,1,2")),
        (CARDS, listed("Imp,3,1 Golem,2,5 Golem,2,5 Wisp,1,2")),
        (CARDS, listed("Imp,3,1 Wisp,1,2")),
        (STRIKES, listed("Strike,2,2 Strike,2,3 Strike,2,4 Imp,3,2")),
        (STRIKES, listed("Bat,1,1 Strike,2,2 Strike,2,3 Strike,2,4 Imp,3,1")),
        (STRIKES, listed("Strike,2,2 Strike,2,3 Strike,2,1 Imp,3,1", "name,count,mana")),
        (LEVELS, listed("L2,2,0 L3,2,0 L4,2,0")),
        (COPIES, listed("Goat,1,0 Goat,1,0 Imp,3,1")),
    ],
)
def test_in_doubt_it_is_held_and_it_returns_with_the_row(drive, before, after):
    page = drafted(drive, before)
    [change] = page.changes
    page.write("cards.csv", after)
    page.restart()
    assert (saved(page), page.held, page.changes) == (after, [change], [])
    page.write("cards.csv", listed(before))
    assert (page.held, page.changes) == ([], [change])


def test_a_renamed_card_beside_a_copy_of_its_old_row_is_asked_about_in_any_order(drive):
    page = drafted(drive, CARDS)
    for rows in permutations([*CARDS.split(), "Elder,2,5"]):
        page.write("cards.csv", listed(" ".join(rows)))
        assert (page.changes, page.held) == ([], ["Golem: 2 → 12"]), rows
        page.write("cards.csv", listed(CARDS))
        assert page.changes == ["Golem: 2 → 12"]


def test_cards_that_have_kept_their_own_names_get_no_button(drive):
    page = drafted(drive, CARDS)
    page.write("cards.csv", listed("Imp,3,2 Golem,2,6 Wasp,1,3"))
    [buttons] = page["draft"]["held"][0]["candidates"]
    assert [each["label"] for each in buttons] == ["Golem, row 3 · cost 6"]


def test_it_returns_when_a_copy_goes_though_other_rows_have_changed(drive):
    page = drafted(drive, CARDS)
    page.write("cards.csv", listed("Imp,3,9 Golem,2,5 Golem,2,5 Wisp,1,2"))
    page.write("cards.csv", listed("Imp,3,9 Golem,2,5 Wisp,1,2 Bat,1,1"))
    assert page.changes == ["Golem: 2 → 12"]


def test_it_does_not_return_to_a_new_row_while_the_renamed_one_is_there(drive):
    page = drafted(drive, CARDS)
    page.write("cards.csv", listed("Imp,3,1 Elder,2,5 Wisp,1,2"))
    page.write("cards.csv", listed("Imp,3,1 Elder,2,6 Golem,2,5 Wisp,1,2"))
    assert (page.changes, page.held) == ([], ["Golem: 2 → 12"])


def test_one_click_says_which_card_is_meant_and_undo_takes_it_back(drive):
    page = drafted(drive, STRIKES)
    page.write("cards.csv", listed("Strike,2,2 Strike,2,3 Strike,2,4"))
    assert page["draft"]["held"][0]["lines"] == ["Strike: 2 → 12 (was in row 3 · cost 2)"]
    page.assign("Strike, row 2")
    page.do("undo")
    page.assign("Strike, row 3 · cost 3")
    assert (saved(page), page.held) == (listed("Strike,2,2 Strike,12,3 Strike,2,4"), [])


def test_a_click_on_a_card_that_has_changed_meanwhile_is_refused(drive):
    page = drive(write_game({"cards.csv": listed(STRIKES)}))
    shown = page["cards"][0]
    page.write("cards.csv", listed(STRIKES.partition(" ")[2]))
    with pytest.raises(DesignError, match="has changed"):
        page.do("count", id=shown["id"], seen=shown["seen"], by=1)


def test_saved_twins_are_told_apart_by_their_new_counts(drive):
    page = drive(write_game({"cards.csv": listed("Goat,1,0 Goat,2,0")}))
    for card, by in zip(page["cards"], (1, -1), strict=True):
        page.do("count", id=card["id"], by=by)
    assert (saved(page), page.held) == (listed("Goat,2,0 Goat,1,0"), [])


EDITS = ("sort", "insert", "delete", "rename", "copy", "raise every cost", "raise one cost", "supersede")
numbers = st.integers(0, 11)
saves = st.lists(st.tuples(st.sampled_from(EDITS), numbers), min_size=1, max_size=4)
moves = st.lists(st.one_of(saves, saves, numbers, st.sampled_from(["save", "restart"])), max_size=8)


class Sheet:
    """Knows each row by a serial number that the file does not have. A copy has its original's."""

    def __init__(self):
        self.serials = count()
        self.rows = [self.row("Strike", cost) for cost in (1, 2, 3)] + [
            self.row("Golem", 5),
            self.row("Imp", 1),
        ]
        self.end = [self.row("Last", 0)]  # and the rows added below it

    def row(self, name, cost):
        return {"serial": next(self.serials), "name": name, "count": 2, "cost": cost}

    @property
    def all(self):
        return self.rows + self.end

    @property
    def text(self):
        return listed(" ".join(f"{row['name']},{row['count']},{row['cost']}" for row in self.all))

    def edit(self, edit, number):
        rows, fresh = self.rows, f"New{next(self.serials)}"
        row = rows[at := number % len(rows)]
        if edit == "sort":
            rows.sort(key=lambda each: (each["serial"] + 1) * (number + 2) % 13)
        elif edit == "insert":
            rows.insert(at, self.row(fresh, number))
        elif edit == "delete" and len(rows) > 2:
            del rows[at]
        elif edit == "rename":
            row["name"] = fresh
        elif edit == "copy":
            rows.insert(at, dict(row))
        elif edit == "supersede":
            # With the same cost, further edits could give the file of merely adding a card.
            self.end.append(self.row(row["name"], row["cost"] + 100 * next(self.serials)))
            row["name"] = f"Elder{fresh}"
        elif edit.startswith("raise"):
            for each in self.all if "every" in edit else [row]:
                each["cost"] += 1 if "every" in edit else 100 * next(self.serials)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=numbers, moves=moves)
def test_no_count_lands_on_another_card_and_none_is_dropped(drive, first, moves):
    sheet = Sheet()
    page = drive(write_game({"cards.csv": sheet.text}, tempfile.mkdtemp(dir=".")))
    pending, counts = {}, count(10)  # each count that is wanted is new, and names the serial that it is for

    for move in [first, *moves]:
        if move == "restart":
            page.restart()
        elif move == "save":
            ids = [card["id"] for card in page["cards"]]
            for change in page["draft"]["changes"]:
                sheet.all[ids.index(change["id"])]["count"] = int(change["wanted"])
                del pending[int(change["wanted"])]
            assert saved(page) == sheet.text
        elif isinstance(move, int):
            card = page["cards"][at := move % len(sheet.rows)]
            shown = {change["id"]: int(change["wanted"]) for change in page["draft"]["changes"]}
            pending.pop(shown.get(card["id"]), None)
            pending[wanted := next(counts)] = sheet.rows[at]["serial"]
            page.do("count", id=card["id"], by=wanted - shown.get(card["id"], card["count"]))
        else:
            for edit in move:
                sheet.edit(*edit)
            page.write("cards.csv", sheet.text)

        serials = {card["id"]: row["serial"] for card, row in zip(page["cards"], sheet.all, strict=True)}
        applied = {int(change["wanted"]): serials[change["id"]] for change in page["draft"]["changes"]}
        held = {int(line.split()[-1]) for line in page.held}
        assert applied == {wanted: serial for wanted, serial in pending.items() if wanted not in held}
