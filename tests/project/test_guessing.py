"""Rows, columns and sheets that are not cards, and what a workbook's formatting says."""

import pickle
import re
import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter
import xlwt

import designkit
from designkit import DesignError
from designkit.project import Reading, load, reading_notes
from designkit.project.changes.card_tables import save_look, save_sheets

NAMED = "Otter,2,Swim fast.,{}\nHeron,3,Wait a turn.,{}\n"


def read(text, **flags):
    Path("list.csv").write_text(text, encoding="utf-8")
    return load("list.csv", Reading(**flags))


def names(project):
    return [design.name for design in project.designs]


def workbook(sheets, dress=lambda book, sheet: None, **flags):
    with xlsxwriter.Workbook("book.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            dress(book, sheet)
    return load("book.xlsx", Reading(**flags))


@pytest.mark.parametrize(
    "text",
    [
        "Name,Cost,Text,Number\n" + NAMED.format(1, 2) + ",{},,3\n,{},,4\n",
        "Name,Cost,Text,Set\n" + NAMED.format("Base", "Base") + ",,,Base\n,0,,Promo\n",
        "Name,Cost,Text,Rarity\n" + NAMED.format("C", "R") + ",-,,U\n,#N/A,,C\n",
        "Name,Cost,Text,Card ID\n" + NAMED.format("P-1", "P-2") + ",,,P-3\n,,,P-4\n",
        "Name,Cost,Text,Pos\n" + NAMED.format(1, 2) + ",,,3\n,,,4\n",
        "Name,Count,Text,Art\n" + NAMED.format("x.png", "x.png") + ",1,,x.png\n,1,,x.png\n",
    ],
)
def test_rows_that_were_prepared_and_never_written_are_left_out_and_named(text):
    project = read(text)
    assert names(project) == ["Otter", "Heron"]
    assert "Left out: rows 4–5" in reading_notes(project)[0]
    assert len(read(text, keep_rows="4..5").designs) == 4


@pytest.mark.parametrize(
    "text",
    [
        "Name,Cost,Text,Number\n" + NAMED.format(1, 2) + ",,Draw a card.,3\n,,Pass.,4\n",
        "Name,Colour,Number\nSkip,red,\nWild,,\n,red,1\n,blue,2\n",
        "Name,Count,Number\nSkip,2,1\nWild,2,2\n,4,3\n,4,4\n",
        "Name,Suit,Value\nKing,cups,10\nQueen,cups,10\n,cups,1\n,cups,2\n",
    ],
)
def test_a_nameless_row_with_something_to_print_is_a_card(text):
    assert len(read(text).designs) == 4


def test_nameless_rows_in_doubt_are_cards_with_one_warning_whose_flag_settles_it():
    text = "Name,Type,Text\nOtter,Beast,Swim.\nHeron,Bird,Wait.\n" + ",Beast,\n,Bird,\n" * 20
    [warning] = read(text).warnings
    assert warning.endswith("--skip-rows 4..43")
    assert names(read(text, skip_rows="4..43")) == ["Otter", "Heron"]


def test_warnings_of_one_cause_are_told_once():
    rows = "".join(f"Card {n},TBD {n},a\n" for n in range(300))
    [warning] = read("name,count,text\n" + rows).warnings
    assert "cell B2" in warning
    assert "rows 3–301" in warning


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Fox,Move,Power,Bear,Move,Power\n,Nip,1,,Maul,3\n,Dart,0,,Roar,0\n", "B:C"),
        ("Name,Cost,Name,Cost,Name,Cost\nA,1,B,2,C,3\n", "A:B"),
        ("Cost,Name,Text,Cost,Name,Text\n1,A,a,2,B,b\n", "A:C"),
        ("Name,Cost,,Name,Health,Speed\nA,1,,B,2,3\nC,1,,D,2,3\n", "A:B"),
        ("Hero,Power,Text,Villain,Power,Text\nScout,2,Look.,Thief,1,Rob.\n", "A:C"),
        ("Ally,Might,Foe,Might,Loot\nScout,2,Thief,1,3\nSmith,3,Ogre,4,1\n", "A:B"),
        ("Name,Cost,,Villain,Cost\nScout,2,,Thief,1\n", "A:B"),
        ("Answer cards,Question cards\nSoup,Why is it shut?\nA tuba,What is that smell?\n", "A:A"),
        ("Nouns,Verbs,Places\nGoat,Sing,Moon\nHat,Run,Attic\nSoup,,Zoo\n", "A:A"),
        ("White,Black\nSoup,I love ____.\nGeese,Beware of ____.\nA tuba,\n", "A:A"),
        ("Spell,Text,,Spell,Text\nA,a,,B,b\nC,c,,D,d\n", "A:B"),
    ],
)
def test_tables_side_by_side_get_a_message_whose_flags_work(text, first):
    with pytest.raises(DesignError, match=f"(?s)side by side.*--columns {first}\n") as raised:
        read(text)
    for columns in (first, str(raised.value).split()[-1]):
        assert read(text, columns=columns).designs


@pytest.mark.parametrize(
    "text",
    [
        "Name,Option,Cost,Option,Cost\nFork,Left,1,Right,2\n",
        "Name,Cost,Upgrade,Cost\nFork,1,Trident,2\n",
        "Word,Meaning\nFork,It has tines.\nCup,It holds tea.\nBowl,\n",
        "Card name,Card text\nFork,It has tines.\n",
    ],
)
def test_the_parts_of_one_card_are_no_pair_of_tables(text):
    assert names(read(text))[0] == "Fork"


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Gale;2;10;Move a card\nFrost;3;15;Nobody draws\nMist;2;10;Hide a card\n", 3),
        ("1,Gale,Move a card\n2,Frost,Nobody draws\n3,Mist,Hide a card\n", 3),
        ("4,Gale,Move a card\n2,Frost,Nobody draws\n2,Mist,Hide a card\n", 8),
    ],
)
def test_the_flags_for_a_list_without_a_header_take_no_figure_for_the_count(text, total):
    with pytest.raises(DesignError, match="no header") as raised:
        read(text)
    columns = dict(re.findall(r"--(\w+)-column ([A-Z])\b", raised.value.remedy))
    project = read(text, header=0, name_column=columns["name"], count_column=columns.get("count"))
    assert names(project) == ["Gale", "Frost", "Mist"]
    assert (sum(design.count for design in project.designs), project.warnings) == (total, [])


@pytest.mark.parametrize(
    "strays", [",Heron" * 700, ",Heron" * 5, "," * 30 + "oops", "".join(f",{n}" for n in range(20))]
)
def test_stray_cells_under_no_header_are_left_out_with_a_note(strays):
    project = read(f"Name,Count,Text\nOtter,2,Swim.\nHeron,1,Wait.{strays}\n")
    assert project.designs[1].cells == {"Name": "Heron", "Count": "1", "Text": "Wait."}
    assert "stray cells" in reading_notes(project)[0]


def test_a_stray_cell_in_a_workbook_s_last_column_is_left_out():
    project = workbook({"A": [["Name", "Qty"], ["Otter", 2]]}, lambda _, sheet: sheet.write("XFD2", "x"))
    assert project.designs[0].cells == {"Name": "Otter", "Qty": "2"}
    assert "cells past column SF in row 2" in reading_notes(project)[0]


@pytest.mark.parametrize(
    "header", ["#kind, power, text", "# A draft\n# kind,power,text", "// kind,power,text", "#foo,bar,baz"]
)
def test_a_header_may_be_written_as_a_comment(header):
    project = read(f"{header}\n#STORM\n1,2,Blow a ship east.\n#CALM\n0,0,Nobody moves.\n")
    assert len(project.designs) == 2
    assert project.lists[0].headers[-1] in ("text", "baz")


@pytest.mark.parametrize("header", ["Printings", "Stock", "Wieviele", "Tirage", "印刷"])
def test_numbers_under_an_unknown_header_are_figures_until_the_designer_says_otherwise(header):
    text = f"Name,Cost,Attack,{header}\nGust,1,3,4\nReef,5,1,2\nGull,2,2,3\n"
    project = read(text)
    assert project.warnings == []
    assert "no counts, so one of each" in reading_notes(project)[0]
    assert [design.count for design in read(text, count_column=header).designs] == [4, 2, 3]


@pytest.mark.parametrize(
    "junk", ["#AA220{}", "art/sun{}.png", '"rgb(1, 2, {})"', "assets/cards/c{}", "ff00a{}"]
)
def test_codes_and_paths_are_never_the_names(junk):
    project = read("value,look\n" + "".join(f"{n},{junk.format(n)}\n" for n in range(3)))
    assert project.lists[0].name_column is None
    assert not any(mark in name for name in names(project) for mark in "#/(")


def test_columns_that_are_decks_are_read_as_their_message_says():
    with pytest.raises(DesignError, match=r'\[\[cards]] in game.toml, with columns = "A:A"'):
        read("Answer cards,Question cards\nSoup,Why is it shut?\nGeese,Who is there?\nA tuba,\n")
    Path("game.toml").write_text('[[cards]]\ncolumns = "A:A"\n[[cards]]\ncolumns = "B:B"\n')
    project = load("list.csv")
    assert ([len(cards.designs) for cards in project.lists], project.warnings) == ([3, 2], [])


def test_tables_of_unequal_length_that_stand_apart_are_asked_about():
    text = "Name,Count,,Event,Effect\nOtter,2,,Flood,Discard.\nPike,1,,Drought,Wait.\nHeron,1,,,\n"
    [warning] = read(text).warnings
    first, whole = (
        load("list.csv", Reading(columns=each)) for each in re.findall(r"--columns (\w:\w)", warning)
    )
    assert (first.lists[0].headers, first.warnings) == (("Name", "Count"), [])
    assert (len(whole.lists[0].headers), whole.warnings) == (4, [])


CREATURES = [["Name", "Size", "HP", "Effect"]] + [
    [name, size, 4, "Take a shell."] for name, size in zip("ABCD", ["Small", "Big"] * 2, strict=True)
]


@pytest.mark.parametrize(
    ("tab", "rows", "why"),
    [
        ("Economy", [["Name", "Total", "Average"], ["Small", 8, 4], ["Big", 8, 4]], "a summary"),
        ("Stats", [["Name", "Wins"], ["A", 2], ["B", 7]], "a summary"),
        ("Keywords", [["Name", "Text"], ["Swim", "It moves on water."], ["Dig", "It hides."]], "notes"),
        ("Sheet2", [["Date", "Change"], ["May", "Made A weaker."], ["June", "Cut a card."]], "notes"),
        ("Cards (old)", CREATURES, "an old copy"),
    ],
)
def test_a_sheet_that_holds_no_cards_is_left_out_and_named(tab, rows, why):
    project = workbook({tab: rows, "Cards": CREATURES})
    assert names(project) == list("ABCD")
    assert f"sheet '{tab}' ({why}" in reading_notes(project)[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "rows",
    [
        [["Resource", "Point rate"], ["Wool", 1.2], ["Dye", 1.7]],
        [["Name", "Count", "Wins"], ["Small", 2, 5], ["Big", 2, 1]],
        [["Name", "Value"], *([f"Rate {n}", n] for n in range(9))],
        [["Recipe", "Bonus"], ["Net", "Catch a creature."], ["Oar", "Move 1 more."]],
        [["Name", "Cost", "Text"], ["Mint", 2, "Gain a coin."]],
        CREATURES,
    ],
)
def test_an_unlike_or_repeated_sheet_is_left_out_with_one_warning_whose_flags_settle_it(rows):
    sheets = {"Cards": CREATURES, "More, maybe": rows, "Rare": [CREATURES[0], ["E", "Big", 9, "Swim."]]}
    project = workbook(sheets)
    assert [(cards.id, cards.other_sheets) for cards in project.lists] == [
        ("Cards", ("More, maybe",)),
        ("Rare", ()),
    ]
    [warning] = project.warnings
    added, left_out = (
        load("book.xlsx", Reading(sheet=each.strip('"'))) for each in re.findall("--sheet (.*)", warning)
    )
    assert names(added) == [*"ABCD", *(row[0] for row in rows[1:]), "E"]
    assert names(left_out) == names(project) == list("ABCDE")
    assert left_out.warnings == []
    assert not any(cards.other_sheets for cards in added.lists)


@pytest.mark.parametrize(("added", "ids"), [([], ["book"]), (["Rates"], ["Deck", "Rates"])])
def test_the_deck_is_found_behind_a_table_of_rates_and_the_answer_is_saved(added, ids):
    project = workbook({"Rates": [["Name", "Value"], ["Wool", 1.2], ["Dye", 1.7]], "Deck": CREATURES})
    assert (names(project), project.lists[0].id) == (list("ABCD"), "book")
    save_sheets(project, project.lists[0], added)
    project = load("book.xlsx")
    assert ([cards.id for cards in project.lists], project.warnings) == (ids, [])


EVENTS = [["Event", "Effect"], ["Flood", "Everybody discards a card."], ["Drought", "Nobody draws."]]


@pytest.mark.parametrize("own_file", ["game.toml", "rules.py"])
@pytest.mark.parametrize("rows", [EVENTS, CREATURES])
def test_a_stored_game_keeps_its_doubtful_sheets_until_the_designer_answers(own_file, rows):
    Path(own_file).write_text("# mine\n")
    project = workbook({"More": rows, "Cards": [*CREATURES, ["E", "Big", 9, "Swim."]]})
    assert names(project) == names(load(".")) == [*(row[0] for row in rows[1:]), *"ABCDE"]
    assert "Read as cards too" in project.warnings[0]
    save_sheets(project, project.lists[0], [])
    project = load(".")
    assert (names(project), project.lists[0].id, project.warnings) == (list("ABCDE"), "Cards", [])


def test_a_game_that_is_made_from_a_workbook_has_the_cards_that_the_workbook_showed():
    project = workbook({"Cards": CREATURES, "Events": EVENTS})
    assert "sheet 'Events'" in designkit.new("mine", from_="book.xlsx")["notes"][0]
    save_look(project, "plain")
    assert names(load("mine")) == names(load("book.xlsx")) == names(project) == list("ABCD")
    assert load("book.xlsx").lists[0].id == project.lists[0].id


def test_a_table_of_rates_does_not_stand_in_for_a_deck_that_has_only_its_header():
    with pytest.raises(DesignError, match=r"sheet 'Cards': There are no cards(.|\n)*--sheet Rates"):
        workbook({"Cards": CREATURES[:1], "Rates": [["Resource", "Rate"], ["Wool", 2], ["Dye", 1]]})
    assert names(workbook({"Later": CREATURES[:1], "Cards": CREATURES})) == list("ABCD")


FORMATS = [
    (10 / 3, "0.00", "3.33"),
    (0.25, "0%", "25%"),
    (7, "000", "007"),
    (2, "+0;-0;0", "+2"),
    (1200, '"$"#,##0', "$1,200"),
    (1.5, "# ?/?", "1 1/2"),
    (3, '0 "gold"', "3 gold"),
]


def as_xlsx():
    def dress(book, sheet):
        for row, (number, code, _) in enumerate(FORMATS, 1):
            sheet.write_row(row, 0, [f"Card {row}", "a"])
            sheet.write(row, 2, number, book.add_format({"num_format": code}))
        struck = book.add_format({"font_strikeout": True})
        sheet.set_row(2, options={"hidden": True})
        sheet.write("A4", "Card 3", struck)
        sheet.write_rich_string("B5", "Deal ", struck, "2", " 3")

    workbook({"A": [["Name", "Text", "Value"]]}, dress)
    return "book.xlsx"


def as_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("A", cell_overwrite_ok=True)
    for column, header in enumerate(["Name", "Text", "Value"]):
        sheet.write(0, column, header)
    for row, (number, code, _) in enumerate(FORMATS, 1):
        sheet.write(row, 0, f"Card {row}")
        sheet.write(row, 2, number, xlwt.easyxf(num_format_str=code))
    sheet.row(2).hidden = True
    sheet.write(3, 0, "Card 3", xlwt.easyxf("font: struck_out on"))
    sheet.write_rich_text(4, 1, ["Deal ", ("2", xlwt.easyfont("struck_out on")), " 3"])
    book.save("book.xls")
    return "book.xls"


def as_ods():
    def text(words, style=""):
        return (
            f'<table:table-cell office:value-type="string"{style}><text:p>{words}</text:p></table:table-cell>'
        )

    rows = [f"<table:table-row>{text('Name')}{text('Text')}{text('Value')}</table:table-row>"]
    for row, (number, _, shown) in enumerate(FORMATS, 1):
        cells = text(f"Card {row}", ' table:style-name="cut"' * (row == 3))
        cells += text('Deal <text:span text:style-name="cut">2</text:span> 3' if row == 4 else "a")
        cells += f'<table:table-cell office:value-type="float" office:value="{number}">'
        hidden = ' table:visibility="collapse"' * (row == 2)
        rows.append(
            f"<table:table-row{hidden}>{cells}<text:p>{shown}</text:p></table:table-cell></table:table-row>"
        )
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ["office", "table", "text", "style"]
    )
    with zipfile.ZipFile("book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:automatic-styles>"
            '<style:style style:name="cut">'
            '<style:text-properties style:text-line-through-style="solid"/></style:style>'
            "</office:automatic-styles>"
            f'<office:body><office:spreadsheet><table:table table:name="A">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return "book.ods"


@pytest.mark.parametrize("saved", [as_xlsx, as_xls, as_ods])
def test_a_workbook_prints_as_it_is_shown_and_without_what_is_struck_through(saved):
    project = load(path := saved(), Reading(keep_rows="4"))
    for design, (number, _, shown) in zip(pickle.loads(pickle.dumps(project.designs)), FORMATS, strict=True):
        assert design.texts["value"] == shown
        assert design.values["value"] == pytest.approx(number)
        assert float(design.texts["value"]) == pytest.approx(number)
    project = load(path)
    assert names(project) == [f"Card {n}" for n in (1, 2, 4, 5, 6, 7)]
    assert project.designs[2].texts["text"] == "Deal 3"
    assert "struck-through text in B5" in reading_notes(project)[0]
    cut, hidden = project.warnings
    assert "--keep-rows 4" in cut
    assert "Row 3 is hidden" in hidden


def test_a_date_among_pairs_of_numbers_gets_a_warning():
    def dress(book, sheet):
        sheet.write_datetime("B3", date(2030, 1, 2), book.add_format({"num_format": "d-mmm"}))

    [warning] = workbook({"A": [["Name", "P/T"], ["Wall", "0/4"], ["Imp"]]}, dress).warnings
    assert "cell B3" in warning
    for made in ("2-Jan", "1/2/2030", "02. Jan"):
        assert f"'{made}' is a date among" in read(f"Name,P/T\nWall,0/4\nImp,{made}\n").warnings[0]
    assert read("Name,When\nWall,2030-01-02\nImp,2030-01-03\n").warnings == []


@pytest.mark.parametrize("error", ["#NAME?", "#DIV/0!", "#ERROR!", "#¿NOMBRE?", "#ИМЯ?"])
def test_a_spreadsheet_s_error_is_named_and_text_that_resembles_one_is_kept(error):
    project = read(f"Name,Qty,Cost,Text\nSmith,2,4,{error}\nFan,1,#N/A,#Blessed!\nInn,1,{error},Rest.\n")
    text, cost = project.warnings
    assert f"cell D2): '{error}'" in text and f"cell C4): '{error}'" in cost
    assert project.designs[1].texts["text"] == "#Blessed!"
