"""Lists as designers keep them. Each case is a kind of mess, with the reading that its author meant."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from workbench import real_list

from designkit import DesignError
from designkit.project import Reading, load, reading_notes, select


def read(content, **flags):
    Path("list.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load("list.csv", Reading(**flags))


def deck(project):
    return [(design.name, design.count) for design in project.designs]


REAL = {
    "love_letter.csv": (8, 16),
    "spellcrafter.csv": (101, 101),
    "cardmaker_sample.csv": (4, 18),
    "lotr.csv": (10, 18),
    "pycard.csv": (20, 21),
    "all_your_base.csv": (23, 43),
    "avenue_empires.csv": (18, 60),
    "scrapheap.csv": (22, 22),
    "bills.csv": (3, 96),
    "karcianka.csv": (80, 125),
    "stocks.tsv": (48, 87),
    "waisgame.xlsx": (49, 145),
    "countersheets.csv": (26, 38),
    "small/bom_before_count.csv": (2, 5),
    "small/semicolons_in_text.csv": (2, 2),
    "small/id_is_no_count.csv": (2, 2),
    "small/same_name.csv": (4, 5),
    "small/awkward_text.csv": (6, 6),
}


@pytest.mark.parametrize("name", REAL)
def test_a_real_list_has_its_designs_and_cards(name):
    designs = load(real_list(name)).designs
    assert (len(designs), sum(design.count for design in designs)) == REAL[name]


def test_a_real_list_without_a_header_is_read_with_the_flags_that_its_message_gives():
    with pytest.raises(DesignError, match="--header 0 --name-column B --count-column A"):
        load(real_list("phantom.csv"))
    designs = load(real_list("phantom.csv"), Reading(header=0, name_column="B", count_column="A")).designs
    assert (len(designs), sum(design.count for design in designs)) == (20, 34)


OTTERS_AND_HERONS = {
    "sep line": "sep=;\r\nname;count\r\nOtter;3\r\nHeron;2\r\n",
    "old Mac line ends": "name,count\rOtter,3\rHeron,2\r",
    "doubled line ends": "name,count\r\r\nOtter,3\r\r\nHeron,2\r\r\n",
    "padded by hand": 'name , count , text\nOtter ,  3 , "Swim, dive"\nHeron , 2 , Wait\n',
    "a Markdown table": "| Name | Qty |\n|---|---|\n| Otter | 3 |\n| Heron | 2 |\n",
    "title and notes": 'Pond v3,,\n"Draft, secret",,\n,,\nName,Qty,Text\nOtter,3,a\nHeron,2,b\n',
    "facts above": "Title,Pond Life\nTotal cards,5\nAuthor,Kim\n\nName,Qty\nOtter,3\nHeron,2\n",
    "facts on one line": "Title:,Pond,Count:,5\nName,Qty,Text,Cost\nOtter,3,a,1\nHeron,2,b,1\n",
    "a title with commas": "Pond, the game, by Kim, 2024\nName;Qty\nOtter;3\nHeron;2\n",
    "group labels": "Card,,Cost,\nName,Copies,Wood,Stone\nOtter,3,1,2\nHeron,2,0,1\n",
    "indented by blank columns": ",,,\n,,Name,Qty\n,,Otter,3\n,,Heron,2\n",
    "comments": '# name, count and "text\nname,count,text\n# Wet, dry\nOtter,3,a\n//Pike,9,b\nHeron,2,c\n',
    "a header behind a hash": "#name,count\nOtter,3\nHeron,2\n",
    "a serial number called #": "#,Name,Qty\n1,Otter,3\n2,Heron,2\n",
    "ids with a hash": "id,name,count\n#1,Otter,3\n#2a,Heron,2\n",
    "colours first": "colour,name,count\n#ff0000,Otter,3\n#abc,Heron,2\n",
    "headings": "name,count,text\nMammals,,\nOtter,3,a\n,,\n=== Birds ===,,\nHeron,2,b\n",
    "headings in the count column": "count,name\nMAMMALS,\n3,Otter\nBIRDS,\n2,Heron\n",
    "headings in a column of types": "type,name,count\nMammals,,\n,Otter,3\nBirds,,\n,Heron,2\n",
    "a labelled total": "name,count,cost\nOtter,3,1\nHeron,2,4\nTotal:,5,5\n",
    "a total that is out of date": "name,count\nOtter,3\nHeron,2\nTOTAL CARDS,54\n",
    "a total without a label": "name,count\nOtter,3\nHeron,2\n,5\n",
    "a total labelled in another column": "name,type,count\nOtter,a,3\nHeron,b,2\n,Summe,5\n",
    "a stale subtotal": "name,count\nOtter,3\nSubtotal,8\nHeron,2\n",
    "subtotals": "name,count\nOtter,3\nSubtotal,3\nHeron,2\nSubtotal,2\nGrand total,5\n",
    "totals and averages": "name,count,cost\nOtter,3,1\nHeron,2,2\nTotal,5,3\nAverage,2.5,1.5\n",
    "notes below": "name,count,text\nOtter,3,a\nHeron,2,b\n\nTo do: more birds,,\n",
    "a summary beside": "name,count,,Total cards,5\nOtter,3,,Mammals,3\nHeron,2,,Birds,2\n,,,Fish,0\n",
    "a titled summary beside": "name,count,,type,count\nOtter,3,,Fur,3\nHeron,2,,Birds,2\n,,,Bugs,7\n",
    "the header again": "name,count\nOtter,3\nname,count\nHeron,2\n",
    "a second table": "Mammals\nname,count,speed\nOtter,3,1\n\nBirds\nQty,Title,Wings\n2,Heron,2\n",
    "rows numbered in advance": "id,name,count\n1,Otter,3\n2,Heron,2\n3,,\n4,,\n",
    "tick boxes filled down": "name,count,done,sum\nOtter,3,TRUE,4\nHeron,2,FALSE,1\n,,FALSE,0\n,,FALSE,0\n",
    "a heading with a tick box": "done,name,count\nFALSE,Wet,\nTRUE,Otter,3\nFALSE,Heron,2\n",
    "a row of types": "name,count,cost\nstring,int,int\nOtter,3,1\nHeron,2,2\n",
    "a row of units": "name,count,weight\n,pcs,kg\nOtter,3,9\nHeron,2,2\n",
    "ragged": "name,count,text,notes\nOtter,3\nHeron,2,a,b,,,\n",
    "dressed counts": "name,count\nOtter,3x\nHeron,× 2\n",
    "decimal counts": "name;count\nOtter;3,0\nHeron; 2.0 \n",
    "a cost, a rarity and an id": "ID,Rarity,Cost,Card,No. of cards\n7,1,4,Otter,3\n8,2,5,Heron,2\n",
    "other things counted": "Name,Coin count,Damage amount,Copies\nOtter,7,8,3\nHeron,1,1,2\n",
    "an amount beside the count": "Name,Amount,Count\nOtter,7,3\nHeron,1,2\n",
    "an empty rival": "Name,Count,Qty\nOtter,,3\nHeron,,2\n",
    "French, where nombre is a number": "Nom;Nombre de cartes;Coût\nOtter;3;1\nHeron;2;1\n",
    "Spanish, where nombre is the name": "Número;Nombre;Cantidad\n1;Otter;3\n2;Heron;2\n",
    "German": "Nr.;KARTENNAME;Stückzahl\n1;Otter;3\n2;Heron;2\n",
    "Hungarian": "Sorszám;Név;Darabszám\n1;Otter;3\n2;Heron;2\n",
    "Russian": "Название;Кол-во\nOtter;3\nHeron;2\n",
    "Greek": "ΌΝΟΜΑ;Ποσότητα\nOtter;3\nHeron;2\n",
    "camel case": "cardId,cardName,numCopies\n1,Otter,3\n2,Heron,2\n",
    "a note in the header": 'Name,"Qty\n(in deck)"\nOtter,3\nHeron,2\n',
    "names under a word of the game": "Code,Animal,Copies,Picture\nA1,Otter,3,o.png\nA2,Heron,2,h.png\n",
    "speech in an unquoted cell": 'name\tcount\ttext\nOtter\t3\t"Splash," it said\nHeron\t2\t6" tall\n',
    "quotes escaped by backslashes": 'name,text,count\nOtter,"Say \\"hi\\", dive",3\nHeron,b,2\n',
    "commas in every cell": "name|count|text\nOtter|3|a, b, c, d\nHeron|2|e, f, g, h\n",
    "an end-of-file mark": "name,count\nOtter,3\nHeron,2\n\x1a",
}


@pytest.mark.parametrize("mess", OTTERS_AND_HERONS)
def test_a_messy_list_gives_the_cards_that_were_meant(mess):
    project = read(OTTERS_AND_HERONS[mess])
    assert deck(project) == [("Otter", 3), ("Heron", 2)]
    assert project.warnings == []


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("name,count,text\nOtter,,a\nHeron,0,b\n", [("Otter", 1), ("Heron", 0)]),
        ("name\nOtter, the swimmer\nHeron\nPike\n", [("Otter, the swimmer", 1), ("Heron", 1), ("Pike", 1)]),
        ("name,count,text\nOtter,1,a\nTotal,1,Win\n", [("Otter", 1), ("Total", 1)]),
        ("name,count\nOtter,2\nSum,7\nTotal War,1\n", [("Otter", 2), ("Sum", 7), ("Total War", 1)]),
        ("name,count\nOtter,1\nHeron,1\n,6\n", [("Otter", 1), ("Heron", 1), ("", 6)]),
        ("name,count\n# 1,2\n007,1\n", [("# 1", 2), ("007", 1)]),
        ("name,type,text\nOtter,Animal,a\n\nGnome,Card,Attack\n", [("Otter", 1), ("Gnome", 1)]),
        ("name,type,text\nOtter,Animal,a\n\nCopy,Attack,Draw 1\n", [("Otter", 1), ("Copy", 1)]),
        ("suit,rank\nhearts,2\nhearts,3\nhearts,4\n", [("hearts 2", 1), ("hearts 3", 1), ("hearts 4", 1)]),
        ("value,count\n1,5\n2,3\n", [("1", 5), ("2", 3)]),
        ("Card,Title\n1,Otter\n2,Heron\n", [("Otter", 1), ("Heron", 1)]),
        ("Name,Number\nOtter,1\nHeron,2\nPike,3\n", [("Otter", 1), ("Heron", 1), ("Pike", 1)]),
        ("Name,+Cards\nVillage,1\nSmithy,3\nLab,1\n", [("Village", 1), ("Smithy", 1), ("Lab", 1)]),
        ("Kind,Monster name\nBeast,Wolf\nUndead,Lich\n", [("Wolf", 1), ("Lich", 1)]),
        ("Name,Wood,Clay\nTitle,2,1\nTitle,1,3\n", [("Title", 1), ("Title", 1)]),
        ("Name,Wood,Clay\nCard,2,1\nName,1,3\n", [("Card", 1), ("Name", 1)]),
        ("Name,Wood,Clay\nAttack,2,1\nAttack,1,3\nAttack,1,1\n", [("Attack", 1)] * 3),
        ("Name,Coin count,Threat\nImp,2,3\nElf,1,1\nOrc,2,2\n", [("Imp", 1), ("Elf", 1), ("Orc", 1)]),
        ("Name,Cost,2,3,4\nOtter,1,x,x,\n", [("Otter", 1)]),
    ],
)
def test_a_card_is_not_mistaken_for_anything_else(text, cards):
    project = read(text)
    assert deck(project) == cards
    assert project.warnings == []


@pytest.mark.parametrize(
    ("text", "total", "warning"),
    [
        ("name,count\nOtter,TBD\nHeron,2\n", 3, "line 2 (cell B2): The count 'TBD'"),
        ('name,text,count\nOtter,"a\nb",1\nHeron,c,?\n', 2, "line 4 (cell C3)"),
        ("name,count,text\nBirds,,\nOtter,,a\nHeron,2,b\n", 4, "'Birds' has only a name"),
        ("name,count\n#Otter,3\nHeron,2\n", 5, "starts with #"),
        ("name,text\nOtter,Swim, then dive\nHeron,Wait\n", 2, "line 2: The row is longer"),
        ("Name,Number\nOtter,4\nHeron,2\nPike,4\nNewt,2\n", 12, "'Number' was taken"),
        ("Name,Colour,Number\nA,red,4\nB,red,2\nC,blue,4\nD,blue,2\n", 4, "--count-column Number"),
        ("Name,Cards\nVillage,1\nSmithy,3\nLab,1\nMarket,1\n", 4, "--count-column Cards"),
        ("Nom;Nombre\nLoutre;5\nHéron;2\n", 7, "'Nombre' was taken"),
        ("Name,Count 2p,Count 4p\nOtter,2,4\nHeron,1,3\n", 2, "'Count 2p' or 'Count 4p'"),
        ("Otter,Swim\nHeron,Wait\n", 1, "--header 0"),
        ("name\nRatón\nDragón\nPequeño\nCaf".encode() + b"\xe9\n", 4, "Save it as CSV UTF-8"),
        ('name,price\nOtter,"1,500"\n', 1, "Rules see '1,500' as 1500"),
        (b"name\nCaf\xc3\xa9\nP\xc3\xa2t\xe9\n", 2, "Save it as CSV UTF-8"),
    ],
)
def test_a_doubtful_reading_comes_with_a_warning(text, total, warning):
    project = read(text)
    assert sum(design.count for design in project.designs) == total
    assert any(warning in each for each in project.warnings), project.warnings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,count\nOtter,1\nHeron,-1\n", r"line 3 \(cell B3\): The count is negative"),
        ("name,count\nOtter,2.5\n", "not a whole number"),
        ("name,count\nOtter,1.000\n", "thousands or a decimal"),
        ("name,count\nOtter,1000000000\n", "limit of 100,000 cards"),
        ("name,count\nOtter,1E+09\n", "limit of 100,000 cards"),
        ("name,count\nOtter,60000\nHeron,60000\n", "add up to 120,000"),
        ("name,count,copies\nOtter,1,2\n", "Both 'count' and 'copies'"),
        ("name,count,count\nOtter,1,2\n", "Both 'count' and 'count 2'"),
        ('name,text\nOtter,"Swim\nHeron,"Wait"\n', "line 2: A cell opens a quote"),
        ("3,Otter\n2,Heron\n", "no header"),
        ("Attack,3,Deal 2\nBlock,2,Stop it\n", "no header"),
        ("name,Otter,Heron\ncount,3,2\ncost,1,1\n", "across the sheet"),
        ("name,count,,name,count\nOtter,3,,Heron,2\n", "side by side, in columns A:B and D:E"),
        ('"name,count"\n"Otter,3"\n', "packed into one cell"),
        ("name,count\n", "no cards"),
        ("", "no cards"),
        ("<!DOCTYPE html><html>", "a web page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0\0\0\x01\0\x08\x06" + bytes(range(256)), "not a text file"),
        pytest.param("name\n" + "a\n" * 100_000, "limit of 100,000 rows", id="rows"),
        pytest.param("name," + "a," * 600, "limit of 500 columns", id="columns"),
        pytest.param("a" * 20_000_001, "limit of 20 MB", id="bytes"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, message):
    with pytest.raises(DesignError, match=message) as caught:
        read(text)
    assert "list.csv" in caught.value.place
    assert caught.value.remedy


@pytest.mark.parametrize(
    ("encoding", "name", "text"),
    [
        ("cp1252", "Héron", "Piochez une carte"),
        ("cp1252", "Otter", "It’s free – draw 1"),
        ("cp1252", "Bär", "Ziehe zwei Karten für jede Straße"),
        ("cp1252", "Niño", "¡Roba una carta más!"),
        ("cp1252", "Città", "Pesca più carte"),
        ("cp1252", "Bjørn", "Træk et kort på hånden"),
        ("cp1252", "Dragão", "Compre três cartas de ação"),
        ("cp1252", "Jalapeño", "Draw a card"),
        ("mac-roman", "Café", "It’s free"),
        ("cp1252", "Coin", "Pay £2 or €3"),
        ("cp1250", "Żółw", "Dobierz kartę i połóż ją na stół"),
        ("cp1250", "Medvěd", "Lízni si tři karty a jednu zahoď"),
        ("cp1250", "Őz", "Húzz két lapot a tűzből"),
        ("cp1251", "Выдра", "Возьмите две карты"),
        ("cp1253", "Βίδρα", "Τράβηξε δύο κάρτες"),
        ("cp1254", "Ayı", "İki kart çek ve oyuncuya bağışla"),
        ("cp932", "カワウソ", "カードを二枚引く"),
        ("utf-16", "Żółw", "🐢"),
        ("utf-16-le", "Żółw", "a"),
        ("utf-16-be", "Żółw", "a"),
        ("utf-8-sig", "Żółw", "🐢"),
    ],
)
def test_the_encoding_is_found(encoding, name, text):
    [design] = read(f"name,count,text\r\n{name},2,{text}\r\n".encode(encoding)).designs
    assert (design.name, design.count, design.texts["text"]) == (name, 2, text)


@pytest.mark.parametrize("name", ["Déjà vu", "Naïve", "Piñata", "½", "Façade"])
def test_a_list_with_one_accent_is_read_rightly_or_the_doubt_is_told(name):
    data = f"name,count,text\r\n{name},2,Play again\r\n".encode("cp1252")
    project = read(data)
    assert deck(project) == [(name, 2)] or "--encoding cp1252" in project.warnings[0]
    settled = read(data, encoding="cp1252")
    assert (deck(settled), settled.warnings) == ([(name, 2)], [])


def test_an_accent_far_down_a_long_list_decides_its_encoding():
    assert read("name,text\n" + f"Otter,{'swim ' * 500}\n" * 100 + "Żółw,a\n").designs[-1].name == "Żółw"


def test_each_guess_can_be_overridden():
    text = "skip:me\nname:count:alias:n:size\nOtter:9:Ő:2:1.500\nPike:9:P:7:1\nTotal:9:Total:9:1\n"
    flags = {"separator": ":", "header": 2, "name_column": "alias", "count_column": "D", "decimal": "comma"}
    project = read(text.encode("cp1250"), encoding="cp1250", skip_rows="4", keep_rows="5", **flags)
    assert deck(project) == [("Ő", 2), ("Total", 9)]
    assert project.designs[0].values["size"] == 1500
    assert deck(read("name,count\nOtter,3\n", count_column="none")) == [("Otter", 1)]
    assert deck(read("name,count,,name,count\nOtter,3,,Heron,2\n", columns="D:E")) == [("Heron", 2)]
    with pytest.raises(DesignError, match="Did you mean 'count'"):
        read("name,count\nOtter,3\n", count_column="cuont")


def test_the_note_says_what_was_guessed_and_left_out():
    project = read("Pond\nName;Qty\nBirds\nHeron;2\nStork;1\n// Pike\nTotal;3\n")
    assert reading_notes(project) == [
        "Read list.csv: UTF-8, semicolon-separated, header in row 2, names in 'Name', counts in 'Qty'. "
        "Left out: "
        "row 1 (above the header); row 3 (a heading or note); row 6 (a comment); row 7 (a total)."
    ]
    assert len(select(project.designs, "section == 'Birds'")) == 2


def test_templates_get_cells_as_typed_and_rules_get_numbers():
    text = "Name;Mana cost;+Cards;Cards;Code;Odds;Big;Note;Seats;Tint\n"
    text += "A;;+1;2;007;0,25;1.200;3 or 4;3,4;1e5000\n"
    design = read(text + "B;1;;;;;;;2,3,4;\n").designs[0]
    assert [design.texts[key] for key in ("mana_cost", "+Cards", "cards", "code")] == ["", "+1", "2", "007"]
    keys = ("mana_cost", "+Cards", "cards", "code", "odds", "big", "note", "seats", "tint")
    assert [design.values[key] for key in keys] == [None, 1, 2, 7, 0.25, 1200, "3 or 4", "3,4", "1e5000"]


def test_repeated_and_missing_headers_lose_no_cell():
    assert read("name,cost,cost,,text\nA,1,2,3,b\n").designs[0].cells == {
        "name": "A",
        "cost": "1",
        "cost 2": "2",
        "Column D": "3",
        "text": "b",
    }
    assert list(read(",Gives,Takes\nname,Wood,Wood\nA,1,2\n").designs[0].cells) == [
        "name",
        "Gives Wood",
        "Takes Wood",
    ]


CELLS = st.text("ab ,;|\t\n\"\\'#=é€", max_size=8).map(str.strip)


@given(
    rows=st.lists(
        st.tuples(CELLS.map("X{}".format), st.integers(0, 99), CELLS, CELLS), min_size=1, max_size=6
    ),
    order=st.permutations(range(4)),
    separator=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_any_table_in_any_dialect_reads_back_equal(rows, order, separator, end, quoting, encoding):
    headers = ["name", "count", "text", "flavour"]
    lines = []
    for row in [headers, *rows]:
        line = io.StringIO()
        csv.writer(line, delimiter=separator, quoting=quoting).writerow([row[index] for index in order])
        lines.append(line.getvalue().removesuffix("\r\n") + end)
    designs = read("".join(lines).encode(encoding)).designs
    assert [(d.name, d.count, d.cells["text"], d.cells["flavour"]) for d in designs] == rows
