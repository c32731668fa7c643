"""`--to pcio`: one file for PlayingCards.io, with the pictures inside."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace

from designkit.printing.exports.encoding import zip_bytes
from designkit.printing.exports.job import ExportJob, File
from designkit.printing.exports.tables.browser_table import (
    BUTTON,
    HAND,
    RIM,
    BrowserTable,
    Spot,
    Widget,
    card_types,
    lay_table,
    pictures,
)
from designkit.project.files import digest

SCHEMA_VERSION = b"8"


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
    layout = json.dumps([widget | {"z": z} for z, widget in enumerate(widgets, 1)]).encode()
    # The site makes a new room of the file, so any id and date will do.
    variant = {"variantId": digest(layout)[:24].encode(), "variantDate": b"1700000000000"}
    content = {"widgets.json": layout, "schemaVersion": SCHEMA_VERSION, **variant}
    content |= {names[key]: data for key, (_, data) in images.items()}
    yield f"{job.project.name}.pcio", zip_bytes(content)


def _fittings(table: BrowserTable) -> Iterator[Widget]:
    """The seats, the hand that each player sees as their own, and the Deal button."""
    for index, (seat, (x, y)) in enumerate(table.seats.items()):
        yield {"id": seat, "type": "seat", "seatIndex": index, "x": x, "y": y}
    yield {"id": "hand", "type": "hand", **HAND}
    hidden = [spot.id for spot in table.spots if not spot.pile.face_up]
    decks = [f"{holder}-deck" for holder in hidden]
    calls = [
        _call("RECALL_CARDS", decks=decks, includeHands="hands", includeHolders="holders", flip="faceDown"),
        _call("SHUFFLE_CARDS", holders=hidden),
    ]
    for spot, seats in table.deals if table.hand_size else ():
        # Face up in a seat's hand, a card shows to that player alone.
        move = _call("MOVE_CARDS_BETWEEN_HOLDERS", to=seats, quantity=table.hand_size, moveFlip="faceUp")
        move["args"]["objects"] = {"type": "query", "queryWidgetTypes": ["card"], "holders": [spot.id]}
        calls.append(move)
    steps = [{"id": f"deal-{number}", "branches": [call]} for number, call in enumerate(calls, 1)]
    yield {
        "id": "deal",
        "type": "automationButton",
        **BUTTON,
        "label": "Deal",
        "clickRoutine": {"steps": steps},
    }


def _call(function: str, **values: object) -> Widget:
    return {
        "func": function,
        "args": {key: {"type": "literal", "value": each} for key, each in values.items()},
    }


def _pile(spot: Spot, addresses: Mapping[str, str]) -> Iterator[Widget]:
    pile, place = spot.pile, {"x": spot.x, "y": spot.y}
    if spot.is_fixed:
        yield {"id": spot.id, "type": "board", **place, **spot.size, "boardImage": addresses[pile.face.key]}
        return
    designs = pile.designs
    if pile.kind == "die":
        designs = [replace(designs[0], front=face, back=face) for face in designs[0].die]
    types, copies = card_types(designs, addresses)
    is_piece = pile.kind in ("token", "standee") and not pile.has_two_sides  # a piece has no back
    shuffled = pile.kind in ("card", "tile", "die")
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
        discard = {"id": f"{spot.id}-discard", "x": spot.discard_x - RIM, "label": "Discard"}
        yield holder | discard | {"hasShuffleButton": False}
    yield {
        "id": f"{spot.id}-deck",
        "type": "cardDeck",
        "parent": spot.id,
        "x": holder["x"],
        "y": holder["y"],
        "collectionName": pile.name,
        "cardWidth": spot.width,
        "cardHeight": spot.height,
        "cardTypes": types,
        "faceTemplate": _template(spot, "face"),
        **({"collectionType": "pieces"} if is_piece else {"backTemplate": _template(spot, "back")}),
        "enlarge": spot.has_holder,
        "showUnflipped": True,
        "autoShuffle": shuffled,
    }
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
    image = {"type": "image", "x": 0, "y": 0, "w": spot.width, "h": spot.height}
    image |= {"valueType": "dynamic", "value": side, "color": "white" if square else "transparent"}
    return {"includeBorder": False, "includeRadius": square, "objects": [image]}
