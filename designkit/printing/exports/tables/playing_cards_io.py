"""`--to pcio`: one file for PlayingCards.io, with the pictures inside."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from designkit.printing.exports.encoding import zip_bytes
from designkit.printing.exports.job import ExportJob, File
from designkit.printing.exports.tables.browser_table import (
    BUTTON,
    HAND,
    RIM,
    BrowserTable,
    Spot,
    lay_table,
    pictures,
)

SCHEMA_VERSION = b"8"

Widget = dict[str, Any]


def files(job: ExportJob) -> Iterator[File]:
    table = lay_table(job)
    images = pictures(job, table)
    names = {
        key: f"userassets/{number}.{ending}" for number, (key, (ending, _)) in enumerate(images.items(), 1)
    }
    addresses = {key: f"package://{name}" for key, name in names.items()}
    spots = sorted(table.spots, key=lambda spot: spot.pile.kind != "board")  # boards lie under the rest
    widgets = [*_fittings(table), *(widget for spot in spots for widget in _pile(spot, addresses))]
    if any(spot.pile.kind == "die" for spot in spots):
        job.notes.append("On PlayingCards.io each die is a pile of its six faces: shuffle it to roll.")
    content = {
        "widgets.json": json.dumps([widget | {"z": z} for z, widget in enumerate(widgets, 1)]).encode(),
        "schemaVersion": SCHEMA_VERSION,
    }
    yield (
        f"{job.project.name}.pcio",
        zip_bytes(content | {names[key]: data for key, (_, data) in images.items()}),
    )


def _fittings(table: BrowserTable) -> Iterator[Widget]:
    """The seats, the hand that each player sees as their own, and the Deal button."""
    for index, (seat, (x, y)) in enumerate(table.seats.items()):
        yield {"id": seat, "type": "seat", "seatIndex": index, "x": x, "y": y}
    yield {"id": "hand", "type": "hand", **HAND}
    steps = []
    for spot, seats in table.deals:
        arguments = {"from": [spot.id], "to": seats, "quantity": table.hand_size}
        literals = {name: {"type": "literal", "value": value} for name, value in arguments.items()}
        steps.append(
            {"id": f"deal-{spot.id}", "branches": [{"func": "MOVE_CARDS_BETWEEN_HOLDERS", "args": literals}]}
        )
    yield {
        "id": "deal",
        "type": "automationButton",
        **BUTTON,
        "label": "Deal",
        "clickRoutine": {"steps": steps},
    }


def _pile(spot: Spot, addresses: Mapping[str, str]) -> Iterator[Widget]:
    pile, place = spot.pile, {"x": spot.x, "y": spot.y}
    if pile.kind == "board":
        size = {"width": spot.width, "height": spot.height}
        yield {"id": spot.id, "type": "board", **place, **size, "boardImage": addresses[pile.face.key]}
        return
    designs = pile.designs
    if pile.kind == "die":
        designs = [replace(designs[0], front=face, back=face) for face in designs[0].die]
    is_piece, shuffled = pile.kind in ("token", "standee"), pile.kind in ("card", "tile", "die")
    holder = {
        "id": spot.id,
        "type": "holder",
        "x": spot.x - RIM,
        "y": spot.y - RIM,
        "width": spot.width + 2 * RIM,
        "height": spot.height + 2 * RIM,
        "label": pile.name if spot.has_holder else "",
        "hasShuffleButton": shuffled,
        "allowedDecks": None,
    }
    yield holder
    if spot.discard_x:
        yield holder | {
            "id": f"{spot.id}-discard",
            "x": spot.discard_x - RIM,
            "label": "Discard",
            "hasShuffleButton": False,
        }
    yield {
        "id": f"{spot.id}-deck",
        "type": "cardDeck",
        "parent": spot.id,
        "x": holder["x"],
        "y": holder["y"],
        "collectionName": pile.name,
        "cardWidth": spot.width,
        "cardHeight": spot.height,
        "cardTypes": {
            f"type{number}": {
                "label": design.name,
                "face": addresses[design.front.key],
                "back": addresses[design.back.key],
            }
            for number, design in enumerate(designs, 1)
        },
        "faceTemplate": _template(spot, "face"),
        **({"collectionType": "pieces"} if is_piece else {"backTemplate": _template(spot, "back")}),
        "enlarge": spot.has_holder,
        "showUnflipped": True,
        "autoShuffle": shuffled,
    }
    copies = [f"type{number}" for number, design in enumerate(designs, 1) for _ in range(design.count)]
    for number, design in enumerate(copies, 1):
        yield {
            "id": f"{spot.id}-{number}",
            "type": "piece" if is_piece else "card",
            "deck": f"{spot.id}-deck",
            "cardType": design,
            "parent": spot.id,
            **place,
            "faceup": pile.face_up,
            "owner": None,
        }


def _template(spot: Spot, side: str) -> Widget:
    square = spot.pile.face.shape == "rect"
    image = {
        "type": "image",
        "x": 0,
        "y": 0,
        "w": spot.width,
        "h": spot.height,
        "valueType": "dynamic",
        "value": side,
    }
    return {
        "includeBorder": False,
        "includeRadius": square,
        "objects": [image | {"color": "white" if square else "transparent"}],
    }
