"""`--to vtt`: one file for VirtualTabletop.io, with the pictures inside."""

import json
import zlib
from collections.abc import Iterator, Mapping

from designkit.graphics.images import jpeg_bytes
from designkit.graphics.raster import to_image
from designkit.printing.exports.encoding import zip_bytes
from designkit.printing.exports.job import ExportJob, File
from designkit.printing.exports.tables.browser_table import (
    BUTTON,
    HAND,
    LABEL,
    RIM,
    BrowserTable,
    Spot,
    Widget,
    card_types,
    lay_table,
    pictures,
)

FORMAT_VERSION = 16
BACK, FRONT = 0, 1  # a card's faces


def files(job: ExportJob) -> Iterator[File]:
    table = lay_table(job)
    images = {key: data for key, (_, data) in pictures(job, table).items()}
    face = table.spots[0].pile.face
    images["cover"] = jpeg_bytes(to_image(face, dpi=240 * 25.4 / max(face.width, face.height)), 70)
    addresses = {key: f"/{_asset_name(data)}" for key, data in images.items()}
    widgets = [*_fittings(table), *(widget for spot in table.spots for widget in _pile(spot, addresses))]
    fewest, most = min(mode.players[0] for mode in job.project.modes), len(table.seats)
    info = {
        "name": job.project.title,
        "players": f"{fewest}-{most}" if fewest < most else str(most),
        "image": addresses["cover"],
    }
    game = {widget["id"]: widget for widget in widgets} | {"_meta": {"version": FORMAT_VERSION, "info": info}}
    assets = {_asset_name(data): data for data in images.values()}
    yield f"{job.project.name}.vtt", zip_bytes({"0.json": json.dumps(game).encode(), **assets})


def _asset_name(data: bytes) -> str:
    """The server names a picture by its checksum as a signed number, and by its length."""
    checksum = zlib.crc32(data)
    return f"assets/{checksum - 2**32 * (checksum >= 2**31)}_{len(data)}"


def _fittings(table: BrowserTable) -> Iterator[Widget]:
    """The seats, the hand that each player sees as their own, and the Deal button."""
    for index, (seat, (x, y)) in enumerate(table.seats.items(), 1):
        yield {"id": seat, "type": "seat", "index": index, "x": x, "y": y}
    yield {
        "id": "hand",
        "type": "holder",
        **HAND,
        "childrenPerOwner": True,
        "stackOffsetX": 40,
        "dropOffsetX": 10,
        "dropOffsetY": 10,
        "onEnter": {"activeFace": FRONT},
        "onLeave": {"activeFace": BACK},
    }
    hidden = [spot for spot in table.spots if not spot.pile.face_up]
    steps: list[Widget] = [
        {"func": func, "holder": spot.id} for spot in hidden for func in ("RECALL", "SHUFFLE")
    ]
    if table.hand_size:
        steps += [
            {"func": "MOVE", "from": spot.id, "to": seats, "count": table.hand_size}
            for spot, seats in table.deals
        ]
    yield {"id": "deal", "type": "button", **BUTTON, "text": "Deal", "clickRoutine": steps}


def _pile(spot: Spot, addresses: Mapping[str, str]) -> Iterator[Widget]:
    pile, size = spot.pile, spot.size
    place: Widget = {"x": spot.x, "y": spot.y}
    whole = {"id": spot.id, **place, **size}
    if spot.is_fixed:
        yield whole | {"image": addresses[pile.face.key], "movable": False, "layer": -4}
        return
    if pile.kind == "die":
        faces = [addresses[face.key] for face in pile.designs[0].die]
        yield whole | {"type": "dice", "faces": faces, "imageScale": 1, "movable": True}
        return

    side = FRONT if pile.face_up else BACK
    types, designs = card_types(pile.designs, addresses)
    deck = _deck(spot) | {"cardTypes": types}
    if spot.has_holder:
        yield from _holder(spot, spot.id, spot.x, pile.name, side)
        if spot.discard_x:
            yield from _holder(spot, f"{spot.id}-discard", spot.discard_x, "Discard", FRONT)
        deck["parent"], place = spot.id, {"parent": spot.id, "x": RIM, "y": RIM}
    else:
        deck |= place
    yield deck
    if len(designs) > 1:
        yield {"id": f"{spot.id}-pile", "type": "pile", **place, **size}
        place = {"parent": f"{spot.id}-pile"}
    for z, design in enumerate(designs, 1):
        card = {"id": f"{spot.id}-{z}", "type": "card", "deck": deck["id"], "cardType": design}
        yield card | place | {"z": z, "activeFace": side}


def _holder(spot: Spot, name: str, x: int, label: str, side: int) -> Iterator[Widget]:
    across = {"x": x - RIM, "width": spot.width + 2 * RIM}
    top, height = spot.y - RIM, spot.height + 2 * RIM
    yield {
        "id": name,
        "type": "holder",
        **across,
        "y": top,
        "height": height,
        "onEnter": {"activeFace": side},
    }
    yield {"id": f"{name}-label", "type": "label", **across, "y": top - LABEL, "height": LABEL, "text": label}


def _deck(spot: Spot) -> Widget:
    size, square = spot.size, spot.pile.face.shape == "rect"
    image = {"type": "image", "x": 0, "y": 0, **size, "color": "white" if square else "transparent"}
    return {
        "id": f"{spot.id}-deck",
        "type": "deck",
        "cardDefaults": {**size, "enlarge": 3} if spot.has_holder else size,
        "faceTemplates": [
            {"radius": 6 if square else 0, "objects": [image | {"dynamicProperties": {"value": side}}]}
            for side in ("back", "face")
        ],
    }
