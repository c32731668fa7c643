import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbench import ROOT, write_game

import designkit
from designkit import DesignError
from designkit.project import apply_changes, current_value, load, parse_count, parse_set, write_changes

LIST = "name,count,Mana cost\nOtter,3,1\nHeron,,+2\nMr. Toad: Esq,2,5\n"
SETTINGS = """players = [2, 3]

[options]  # the numbers
target = { 2 = 20, 3 = 15 }   # by players
hand_size   = 5  # dealt
ties = "share"

[modes.long]
[modes.quick]
options = { hand_size = 3 }
"""


@pytest.fixture
def project():
    return load(write_game({"cards.csv": LIST, "game.toml": SETTINGS}))


@pytest.mark.parametrize(
    ("parse", "text", "labels"),
    [
        (parse_count, "a: b:6", ["a: b: 6"]),
        (parse_count, "Swat: 0..2", ["Swat: 0", "Swat: 1", "Swat: 2"]),
        (parse_count, "Swat: -1..+1", ["Swat: -1", "Swat: +0", "Swat: +1"]),
        (parse_set, "E=mc2.cost=1..2", ["E=mc2.cost=1", "E=mc2.cost=2"]),
        (parse_set, "target.2 = 18", ["target.2=18"]),
        (parse_set, "rate=0.1..0.3", ["rate=0.1", "rate=0.2", "rate=0.3"]),
        (parse_set, "target=10..35 step 10", ["target=10", "target=20", "target=30"]),
        (parse_set, "ties=share|true", ["ties=share", "ties=true"]),
        (parse_set, "value >= 2 and suit == 'a'.cost=+1", ["value >= 2 and suit == 'a'.cost=+1"]),
    ],
)
def test_a_change_is_parsed_and_its_label_parses_again(parse, text, labels):
    change = parse(text)
    assert [each.label for each in change.sweep()] == labels
    assert parse(change.label) == change


def test_changes_are_made_in_memory_only(project):
    counts = map(parse_count, ["mana_cost < 3: +2", "Mr. Toad: Esq: 0"])
    settings = map(parse_set, ["Mr. Toad: Esq.mana_cost=7", "target.2=18", "hand_size.3=9"])
    after = pickle.loads(pickle.dumps(apply_changes(project, [*counts, *settings])))
    assert [(d.count, d.values["mana_cost"]) for d in after.designs] == [(5, 1), (3, 2), (0, 7)]
    assert after.modes[1].options_for(2) == {"target": 18, "hand_size": 3, "ties": "share"}
    assert after.modes[1].options_for(3) == {"target": 15, "hand_size": 9, "ties": "share"}
    assert [d.count for d in project.designs] == [d.count for d in load("game").designs] == [3, 1, 2]


def test_the_current_value_is_the_one_that_changes_nothing(project):
    changes = [
        parse_count("Otter: 0..5"),
        parse_count("true: 1"),
        parse_set("target=1"),
        parse_set("Heron.Mana cost=1"),
    ]
    assert [current_value(project, change, None, 3) for change in changes] == [3, None, 15, 2]


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (parse_count, "Otter 3", "not a change of count"),
        (parse_count, "Otter: 1.5", "not a change of count"),
        (parse_count, "Otter: -4", "Otter has 3, and cannot have -1"),
        (parse_count, "Otter: 1000000000", "limit"),
        (parse_count, "Otter: 0..3", "range of values"),
        (parse_count, "Otter: 0..999999999", "limit of 1,000 values"),
        (parse_set, "target", "not a setting"),
        (parse_set, "tagret=3", "Did you mean 'target'"),
        (parse_set, "target=many", "takes a number"),
        (parse_set, "target=5..3", "backwards"),
        (parse_set, "target.7=3", "for 2 to 3"),
        (parse_set, "Otter.mana_cots=3", "Did you mean 'mana_cost'"),
    ],
)
def test_a_change_that_cannot_be_made_says_why(project, parse, text, message):
    with pytest.raises(DesignError, match=message):
        apply_changes(project, [parse(text)])


def test_saved_options_keep_comments_and_layout(project):
    changes = [*map(parse_set, ["target.3=12", "ties=none", "Otter.mana_cost=a,b"])]
    write_changes(project, changes)
    write_changes(load("game"), [parse_set("hand_size=4")], "quick")
    edited = SETTINGS.replace("15", "12").replace("hand_size = 3", "hand_size = 4").replace("share", "none")
    assert Path("game/game.toml").read_text() == edited
    assert Path("game/cards.csv").read_text() == LIST.replace("3,1", '3,"a,b"')
    write_changes(load("game"), [parse_set("hand_size.2=6")], "long")
    assert "hand_size   = { 2 = 6, 3 = 5 }  # dealt" in Path("game/game.toml").read_text()


@pytest.mark.parametrize("target", ["target = 1", "target.2 = 1", "[options.target]\n2 = 1\n3 = 1"])
@pytest.mark.parametrize("change", ["target=9", "target.3=9", "target={2=4, 3=5}"])
def test_a_saved_option_reads_back_as_it_was_tried(target, change):
    settings = f"[options]\nties = 1\n{target}\n[modes.long]\n[modes.quick]\n".replace("\n", "\r\n")
    project = load(write_game({"cards.csv": LIST, "game.toml": settings.encode("utf-8-sig")}))
    changes = [parse_set(change)]
    write_changes(project, changes, "quick")
    tried = apply_changes(project, changes, "quick")
    assert [mode.options for mode in load("game").modes] == [mode.options for mode in tried.modes]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            'sep=;\r\nname;qty\r\n"Otter" ;  "3x" \r\n\r\nA;1',
            'sep=;\r\nname;qty\r\n"Otter" ;  "12x" \r\n\r\nA;1',
        ),
        ("name,text,count\nOtter,a\nA,b,TBD\n", "name,text,count\nOtter,a,12\nA,b,TBD\n"),
        ("name,count\nOtter,TBD\n", "name,count\nOtter,12\n"),
        ("name,count\nOtter,3.0\n", "name,count\nOtter,12.0\n"),
        ("Pond\nName,Text\nOtter,a\n// x\nA\n", "Pond\nName,Text,Count\nOtter,a,12\n// x\nA\n"),
        ('"name"\r\n"Otter"', '"name","count"\r\n"Otter","12"'),
        ("name,count,text\nOtter,,a\nA,,\n", "name,count,text\nOtter,12,a\nA,,\n"),
        ("name,count\nOtter,3\nA,1\nTotal,4\n", "name,count\nOtter,12\nA,1\nTotal,4\n"),
        ("name,count\nA,1\n\ntitle,cost\nOtter,7\n", "name,count\nA,1\n\ntitle,cost,count\nOtter,7,12\n"),
    ],
)
def test_count_changes_only_what_it_must(before, after):
    Path("list.csv").write_bytes(before.encode())
    designkit.count("list.csv", "Otter: 12")
    assert Path("list.csv").read_bytes() == after.encode()


@pytest.mark.slow
@given(
    rows=st.lists(
        st.tuples(
            st.integers(0, 99),
            st.sampled_from(["{}", '"{}"', " {} ", "{}x", "{}.0"]),
            st.sampled_from(["", "café", '"a\r\nb"', '"""é"", ;|\t"', ' 6" ', "3"]),
            st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
        ),
        min_size=1,
        max_size=5,
    ),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    data=st.data(),
)
def test_a_count_edit_changes_no_other_byte(rows, separator, encoding, data):
    chosen, new = data.draw(st.integers(0, len(rows) - 1)), data.draw(st.integers(0, 999))

    def file(changed):
        lines = (
            separator.join([f"Card {n}", text, dress.format(new if n == changed else count)]) + end
            for n, (count, dress, text, end) in enumerate(rows)
        )
        return (separator.join(["name", "text", "count\n"]) + "".join(lines)).encode(encoding)

    Path("list.csv").write_bytes(file(None))
    designkit.count("list.csv", f"Card {chosen}: {new}")
    assert Path("list.csv").read_bytes() == file(chosen)


@pytest.mark.parametrize("name", ["cards.csv", "game.toml"])
def test_nothing_is_written_if_a_file_changed_meanwhile(project, name):
    with Path("game", name).open("a") as file:
        file.write("# saved from another program\n")
    before = [path.read_bytes() for path in project.files]
    with pytest.raises(DesignError, match="has changed since"):
        write_changes(project, [parse_count("Otter: 9"), parse_set("target=1")])
    assert [path.read_bytes() for path in project.files] == before


def test_an_edit_that_would_turn_a_total_into_cards_is_refused():
    Path("list.csv").write_text("name,count\nOtter,3\nHeron,2\n,5\n")
    with pytest.raises(DesignError, match="read differently"):
        designkit.count("list.csv", "Otter: 4")


def test_a_bundled_example_is_never_written():
    before = (ROOT / "cards/michu/cards.csv").read_bytes()
    with pytest.raises(DesignError, match="--from michu"):
        designkit.count("michu", "Swat: 6")
    assert (ROOT / "cards/michu/cards.csv").read_bytes() == before


@pytest.mark.parametrize(
    "change",
    [parse_count("Gold: 5"), parse_count("gold: 5"), parse_count("Foil: 5"), parse_set("Gold.foil=2")],
)
def test_a_slip_for_a_name_does_not_change_every_card_with_a_column_of_that_name(change):
    project = load(write_game({"cards.csv": "Name,Qty,Gold,Foil\nGold Coin,3,1,\nKnight,2,3,1\nSerf,4,,\n"}))
    with pytest.raises(DesignError, match="No card is called"):
        apply_changes(project, [change])
    for meant, counts in (("(gold): 5", [5, 5, 4]), ("foil: 5", [3, 5, 4]), ("Gold Coin: 5", [5, 2, 4])):
        assert [design.count for design in apply_changes(project, [parse_count(meant)]).designs] == counts


@pytest.mark.parametrize(
    ("text", "target", "value"),
    [
        ("E=mc2.cost=1", "E=mc2.cost", 1),
        ("1 + 1 = 3.Mana cost = x=y", "1 + 1 = 3.Mana cost", "x=y"),
        ("Otter.text=Draw.Then x=1", "Otter.text", "Draw.Then x=1"),
        ("cost >= 2.text=Draw.Then x=1", "cost >= 2.text", "Draw.Then x=1"),
        ('motto="a.b=c"', "motto", "a.b=c"),
    ],
)
def test_a_name_or_a_value_may_hold_an_equals_sign(text, target, value):
    assert (parse_set(text).target, parse_set(text).values) == (target, (value,))


def test_a_file_that_two_lists_read_is_changed_for_both_or_neither():
    folder = write_game({"cards.csv": LIST, "game.toml": '[[cards]]\n[[cards]]\nid = "small"\n'})
    with pytest.raises(DesignError, match="'cards' reads this file too"):
        designkit.count(folder, "row 2 of small: 5")
    designkit.count(folder, "Otter: 5")
    assert [design.count for design in load(folder).designs if design.name == "Otter"] == [5, 5]


def test_a_list_that_was_said_to_have_no_counts_can_gain_them():
    settings = '[cards]\ncount = "none"  # goats are no copies\n[options]\ntarget = 5\n'
    game = write_game({"cards.csv": "Name,Goat Count\nBilly,3\nNanny,2\n", "game.toml": settings})
    write_changes(load(game), [parse_count("Billy: +1"), parse_set("target=6")])
    saved = load(game)
    assert [(each.count, each.cells["Goat Count"]) for each in saved.designs] == [(2, "3"), (1, "2")]
    assert saved.settings_path.read_text() == settings.replace("none", "Count").replace("5", "6")
