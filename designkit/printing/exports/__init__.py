"""The targets of `export --to`.

A target is a module with `files(job: ExportJob) -> Iterator[File]`, and a line in `TARGETS`. It writes
nothing itself: the command hands its files to the project's one writer.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    module: str  # in this package; imported only when it is used
    description: str
    options: tuple[str, ...] = ()  # the fields of `ExportOptions` that it reads
    family: str = ""  # targets of one family replace each other's files in a folder
    safe_margin: float | None = None  # a shop's, in mm


TARGETS = {
    "png": Target("card_images", "an image of each design", family="images"),
    "tgc": Target("shops.game_crafter", "The Game Crafter", ("order",), "images", 3.175),
    "mpc": Target("shops.make_playing_cards", "MakePlayingCards", ("order",), "images", 3.048),
    "dtc": Target("shops.drive_thru_cards", "DriveThruCards", ("order", "profile"), safe_margin=3.175),
    "tts": Target("tables.tabletop_simulator", "Tabletop Simulator", ("base_url", "piles")),
    "vtt": Target("tables.virtual_tabletop", "VirtualTabletop.io", ("piles", "deal")),
    "pcio": Target("tables.playing_cards_io", "PlayingCards.io", ("piles", "deal")),
    "screentop": Target("tables.screentop", "Screentop.gg", ("piles",)),
}
