"""Rulebooks in other scripts, and those that run right to left."""

import pytest
from pypdf import PdfReader

HEBREW = {"game.toml": 'title = "משחק"\nlanguages = ["he"]'}
PROSE = "בתחילת כל תור השחקן מושך שני קלפים מהחפיסה ומשלם שלושה מטבעות. "


def where(book, word):
    """The page that has the word, and how far across it stands, from 0 to 1."""
    for number, page in enumerate(book.pdf, 1):
        text = page.get_textpage()
        if found := text.search(word).get_next():
            return number, text.get_charbox(found[0])[0] / page.get_width()
    raise AssertionError(f"{word} is not in {book.text}")


@pytest.mark.parametrize("settings", [HEBREW, {}], ids=["by its language", "by its text"])
def test_columns_lists_and_tables_start_on_the_right(book, settings):
    text = "77. פריט\n\n| ראשון | שני | שלישי |\n|---|---|---|\n| 11 | 22 | 33 |\n\n"
    made = book(settings | {"rulebook.md.j2": text + f"{PROSE * 3}\n\n" * 8 + "אחרון"})
    marker, item, *cells, last = (where(made, word)[1] for word in ("77", "פריט", "11", "22", "33", "אחרון"))
    assert marker > item > 0.8 and cells == sorted(cells, reverse=True) and last < 0.5 < min(cells)
    assert PROSE[:20] in made.text
    assert PdfReader(made.path).root_object["/ViewerPreferences"]["/Direction"] == "/R2L"


def test_a_booklet_is_bound_on_the_right(book):
    text = "# 101\n\n102\n\n{{ page_break() }}\n\n103\n\n{{ back_cover() }}\n\n104"
    made = book(HEBREW | {"rulebook.md.j2": text}, booklet=True)
    assert ["104" in right or "102" in right for _, right in made.halves()] == [True, True]
    assert "101" in next(made.halves())[0] and where(made, "103")[0] == 2


def test_a_row_of_cards_keeps_its_order(book):
    made = book(HEBREW | {"rulebook.md.j2": PROSE + '\n\n{{ row(["Ant", "Bee"], labels=["111", "222"]) }}'})
    assert where(made, "111")[1] < where(made, "222")[1]


def test_a_hebrew_sentence_does_not_turn_an_english_book(book):
    made = book({"rulebook.md.j2": f"Opening words. {'More of them. ' * 9}\n\n{PROSE}"})
    assert where(made, "Opening")[1] < 0.2 and PROSE[:20] in made.text


def test_japanese_has_emphasis_beside_brackets_and_no_space_where_the_authors_line_ends(book):
    assert "次の「攻撃」を受け取る。" in book({"rulebook.md.j2": "次の**「攻撃」**を受け\n取る。"}).text
