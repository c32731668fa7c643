import json
import re
from html.parser import HTMLParser
from pathlib import Path

from tabletop import GAMES
from workbench import run_here, write_game

import designkit


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        assert not {"src", "href"} & dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


def lottery(**files):
    return write_game({file.name: file.read_bytes() for file in (GAMES / "lottery").glob("*.*")} | files)


def test_the_report_stands_alone_with_findings_first_and_cells_as_text():
    name = "<script>Żó</script>"
    game = lottery(**{"cards.csv": f"name,count,returns\nCharm,2,1\n{name},30,0\n"})
    result = designkit.playtest(game, bots="random", set="charm=1")
    page = Page(result["files"][0])
    assert "script" not in page.tags and "svg" in page.tags and name in page.text
    assert page.text.index(result["findings"][0]["text"]) < page.text.index("Length, in turns")
    assert re.findall(r"url\((\w+)", page.text) == ["data", "data"]
    assert "random bots" in page.text and "not people" in page.text


def test_a_broken_card_template_costs_the_report_only_its_pictures():
    result = designkit.playtest(lottery(**{"card.xml.j2": "<card>{{ gone }}</card>"}), bots="random", games=9)
    assert "card.xml.j2, line 1" in result["warnings"][0] and Path(result["files"][0]).exists()


def test_a_range_of_players_is_one_table():
    flags = ["playtest", GAMES / "lottery", "--players", "2..4", "--games", 50, "--bots", "random"]
    assert re.findall(r"^  (\d) +4\.0 ", run_here(*flags).stdout, re.MULTILINE) == ["2", "3", "4"]
    results = json.loads(run_here(*flags, "--json", "-o", "all.html").stdout)["results"]
    assert [len(result["seats"]) for result in results] == [2, 3, 4]
    assert "By number of players" in Page("all.html").text
