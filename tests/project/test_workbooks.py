import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from workbench import write_game

import designkit
from designkit import DesignError
from designkit.project import Reading, load, parse_count, parse_set, reading_notes, write_changes

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
CARDS = [["Name", "Qty", "Odds"], ["Otter", 3, 0.1 + 0.2], ["Heron", 2, 1]]


def write_zip(name, parts):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part, text in parts.items():
            archive.writestr(part, text)
    return name


def sheet_xml(rows, after=""):
    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else ""
        return f'<c r="{place}"><v>{value}</v></c>'

    if not isinstance(rows, str):
        rows = "".join(
            f'<row r="{n}">{"".join(cell(f"{chr(65 + i)}{n}", value) for i, value in enumerate(row))}</row>'
            for n, row in enumerate(rows, 1)
        )
    return f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData>{after}</worksheet>'


def xlsx(sheets, after="", name="book.xlsx"):
    """A workbook of {sheet: rows}. A sheet whose name starts with _ is hidden."""
    tab = '<sheet name="{0}" sheetId="{1}" r:id="r{1}" state="{2}"/>'
    tabs = "".join(tab.format(s, n, "hidden" if s[0] == "_" else "visible") for n, s in enumerate(sheets, 1))
    link = '<Relationship Id="r{}" Type="' + LINKS + '/{}" Target="{}"/>'
    links = "".join(link.format(n, "worksheet", f"worksheets/s{n}.xml") for n in range(1, len(sheets) + 1))
    root = link.format(0, "officeDocument", "xl/workbook.xml")
    parts = {
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>{tabs}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    parts |= {f"xl/worksheets/s{n}.xml": sheet_xml(rows, after) for n, rows in enumerate(sheets.values(), 1)}
    return write_zip(name, parts)


def deck(project):
    return [(design.list_id, design.name, design.count) for design in project.designs]


def test_numbers_read_as_the_spreadsheet_shows_them():
    assert load(xlsx({"Sheet1": CARDS})).designs[0].cells == {"Name": "Otter", "Qty": "3", "Odds": "0.3"}


def test_an_old_excel_workbook_is_read():
    book = pytest.importorskip("xlwt").Workbook()
    for name, rows in {"Pond": [*CARDS, ["Żółw", 1, 2]], "Old": CARDS}.items():
        sheet = book.add_sheet(name)
        sheet.visibility = name == "Old"  # 1 is hidden
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
    book.save("pond.xls")
    project = load("pond.xls")
    assert deck(project) == [("pond", "Otter", 3), ("pond", "Heron", 2), ("pond", "Żółw", 1)]
    assert project.designs[0].cells == {"Name": "Otter", "Qty": "3", "Odds": "0.3"}
    assert "sheet 'Old' (hidden" in reading_notes(project)[0]


def test_an_opendocument_sheet_is_read():
    def cell(value):
        kind = (
            'value-type="string"' if isinstance(value, str) else f'value-type="float" office:value="{value}"'
        )
        return f"<table:table-cell office:{kind}><text:p>{value}</text:p></table:table-cell>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in CARDS)
    table = f'<office:spreadsheet><table:table table:name="Pond">{rows}</table:table></office:spreadsheet>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content>{table}</office:document-content>",
    }
    assert deck(load(write_zip("pond.ods", parts))) == [("pond", "Otter", 3), ("pond", "Heron", 2)]


def test_each_sheet_of_cards_is_a_list_and_the_others_are_named():
    sheets = {
        "Read me": [["Print on thick paper"], ["Cut along the marks"]],
        "Pond": CARDS,
        "Sky": [["Title", "Wings", "Copies"], ["Swift", 2, 1]],
        "Stats": [["Type", "Count"], ["Birds", 3]],
        "_Old": CARDS,
    }
    project = load(xlsx(sheets))
    assert deck(project) == [("Pond", "Otter", 3), ("Pond", "Heron", 2), ("Sky", "Swift", 1)]
    assert project.designs[0].values["wings"] is None
    assert all(f"sheet '{name}' (" in reading_notes(project)[0] for name in ("Read me", "Stats", "_Old"))
    assert deck(load("book.xlsx", Reading(sheet="sky"))) == [("book", "Swift", 1)]
    with pytest.raises(DesignError, match="Did you mean 'Pond'"):
        load("book.xlsx", Reading(sheet="Pnod"))


def test_a_bad_count_on_any_sheet_is_named_by_its_cell():
    with pytest.raises(DesignError, match="sheet 'Sky', cell B2: The count is negative"):
        load(xlsx({"Pond": CARDS, "Sky": [["Name", "Qty"], ["Swift", -1]]}))


def test_one_id_cannot_serve_several_sheets():
    game = write_game({"game.toml": '[cards]\nid = "deck"\n'})
    xlsx({"Pond": CARDS, "Sky": [CARDS[0], ["Swift", 1, 2]]}, name=game / "cards.xlsx")
    with pytest.raises(DesignError, match='sheet = "Pond"'):
        load(game)


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_a_cell_merged_downwards_belongs_to_each_card():
    rows = [["Type", "Name"], ["Bird", "Heron"], ["", "Swift"]]
    project = load(xlsx({"Pond": rows}, after='<mergeCells><mergeCell ref="A2:A3"/></mergeCells>'))
    assert [design.values["type"] for design in project.designs] == ["Bird", "Bird"]


@pytest.mark.parametrize("cell", ['<c r="B2"><f>1+2</f><v/></c>', '<c r="B2" t="e"><v>#REF!</v></c>'])
def test_a_formula_without_a_result_is_not_blank_in_silence(cell):
    rows = sheet_xml([["Name", "Qty"], ["Otter", 7]]).split("sheetData>")[1][:-2]
    [warning] = load(xlsx({"Pond": rows.replace('<c r="B2"><v>7</v></c>', cell)})).warnings
    assert "cell B2" in warning


def test_a_workbook_is_never_written_and_its_cells_are_named():
    before = Path(xlsx({"Pond": CARDS})).read_bytes()
    with pytest.raises(DesignError, match=r"sheet 'Pond', cell B3 \(Heron\): 4"):
        designkit.count("book.xlsx", "Heron: +2")
    assert Path("book.xlsx").read_bytes() == before


def test_what_is_held_back_with_a_workbook_is_named():
    settings = '[options]\ntarget = 5\n[[cards]]\nlist = "book.xlsx"\n[[cards]]\nlist = "more.csv"'
    game = write_game({"game.toml": settings, "more.csv": "name,count\nEel,1\n"})
    xlsx({"Pond": CARDS}, name=Path(game, "book.xlsx"))
    with pytest.raises(DesignError, match=r"still to be changed too: more\.csv, game\.toml"):
        write_changes(load(game), [parse_count("true: 4"), parse_set("target=6")])


def test_a_workbook_that_unpacks_hugely_is_refused():
    with (
        zipfile.ZipFile(xlsx({"Pond": CARDS}), "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(b" " * 1_000_000)
    with pytest.raises(DesignError, match="unpacks to more"):
        load("book.xlsx")


def test_a_cell_in_the_far_corner_is_refused():
    rows = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    with pytest.raises(DesignError, match="unpacks to more"):
        load(xlsx({"Pond": rows}))


def test_a_damaged_workbook_gets_a_message_and_a_misnamed_one_is_read():
    whole = Path(xlsx({"Pond": CARDS})).read_bytes()
    Path("half.xlsx").write_bytes(whole[:200])
    with pytest.raises(DesignError, match="damaged"):
        load("half.xlsx")
    Path("book.csv").write_bytes(whole)
    Path("text.xls").write_text("name\tcount\nOtter\t3\nHeron\t2\n")
    assert [[d.count for d in load(name).designs] for name in ("book.csv", "text.xls")] == [[3, 2], [3, 2]]
