"""A small game to keep versions of. Its length is its target, and its cards print their cells."""

import io

from PIL import Image
from workbench import write_game

TEMPLATE = '<card><text size="10">[{{ name }}/{{ cost }}/{{ text }}]</text></card>'
RULES = """
from designkit import Game

class Race(Game):
    def turn(self, player):
        self.discard.append(self.deck.draw())
        if len(self.discard) >= self.options.target:
            self.end("target", winners=[player])
"""


def picture(colour):
    Image.new("RGB", (8, 8), colour).save(file := io.BytesIO(), "png")
    return file.getvalue()


def pond(rows="Duck,3,1,Quack\nShark,2,5,Bite\n", target=3, **more):
    files = {"cards.csv": f"name,count,cost,text\n{rows}", "card.xml.j2": TEMPLATE, "rules.py": RULES}
    files["game.toml"] = (
        f"players = [2, 2]\n[options]\ntarget = {target}\n[rulebook]\nseconds_per_turn = 60\n"
    )
    return write_game(files | more, "cards/pond")
