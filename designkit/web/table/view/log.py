"""What happened, in sentences, as one seat saw it. The past tense suits both "you" and a name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from designkit.simulation.logs.wording import needs_the_word_pile
from designkit.web.table.view.scene import Scene
from designkit.web.table.view.shapes import Flight, Part, PileName

MOST_NAMED = 5  # more designs than this are only counted
MOST_LINES = 12
PLAY_AREAS = frozenset({"in play", "played", "table", "trick", "board"})


@dataclass(frozen=True)
class Decision:
    seat: int
    question: str
    answer: list[Part] | None  # None if it was secret
    about: Part | None


def _text(text: str) -> Part:
    return {"text": text}


def _player(seat: int) -> Part:
    return {"text": "", "seat": seat}


def _joined(parts: Sequence[list[Part]]) -> list[Part]:
    joined: list[Part] = []
    for index, part in enumerate(parts):
        joined += [_text(" and " if index == len(parts) - 1 else ", "), *part] if index else part
    return joined


class Narrator:
    def __init__(self, scene: Scene, viewer: int | None) -> None:
        self._viewer = viewer
        self._names = dict(zip(scene.wording.keys, scene.wording.names, strict=True))

    def lines(
        self, decisions: Sequence[Decision], flights: Sequence[Flight], actor: int | None
    ) -> list[list[Part]]:
        lines = []
        if secret := [[_player(each.seat)] for each in decisions if each.answer is None]:
            lines.append([*_joined(secret), _text(" chose in secret")])
        for each in decisions:
            if each.answer and (untold := _not_evident(each.seat, each.answer, flights)):
                lines.append(self._choice(each, untold))
        stands_for_choice = len(decisions) == 1 and not lines
        for index, flight in enumerate(_merged(flights)):
            lines.append(self._flight(flight, actor, stands_for_choice and index == 0))
        if len(lines) > MOST_LINES:
            lines[MOST_LINES - 1 :] = [[_text(f"and {len(lines) - MOST_LINES + 1} more moves")]]
        return lines

    def _choice(self, decision: Decision, answer: list[Part]) -> list[Part]:
        about = [_text(" – "), decision.about] if decision.about else []
        asked = [_text(f" ({decision.question}"), *about, _text(")")]
        if answer == [_text("pass")]:
            return [_player(decision.seat), _text(" passed"), *asked]
        quoted = [_text(f"“{part['text']}”") if part.keys() == {"text"} else part for part in answer]
        return [_player(decision.seat), _text(" chose "), *_joined([[part] for part in quoted]), *asked]

    def _flight(self, flight: Flight, actor: int | None, is_chosen: bool) -> list[Part]:
        source, target = flight["source"], flight["target"]
        is_restock = target and target["id"].endswith("deck") and len(flight["cards"]) > 3
        cards = self._cards([None] * len(flight["cards"]) if is_restock else flight["cards"])
        owners = [pile["seat"] for pile in (source, target) if pile and pile["seat"]]
        seat = actor if actor in owners else next(iter(owners), actor if is_chosen else None)
        from_hand, to_hand = (bool(p and p["id"] == f"seat{seat}/hand") for p in (source, target))
        if not (from_hand or to_hand or is_chosen) and source and source["seat"]:
            seat = None  # the rules moved it, and not its owner
        origin = [_text(" from "), *self._pile(source, seat)] if source else []
        is_same_owner = source and target and source["seat"] == target["seat"]
        goal = (
            [_text(" to "), *self._pile(target, seat or (target["seat"] if is_same_owner else None))]
            if target
            else [_text(" out of play")]
        )
        if seat and source and target and not source["seat"] and source["label"] == target["label"]:
            origin = goal = []  # a token from its heap
        if source and source == target:
            origin, goal = [], [_text(" within "), *self._pile(source, seat)]
        if seat is None:
            return [*cards, _text(" went"), *origin, *goal]
        if from_hand and target and target["id"].endswith("discard"):
            verb, origin, goal = "discarded", [], []
        elif from_hand and not to_hand and target and target["id"].endswith("/hand") and target["seat"]:
            verb, origin, goal = "passed", [], [_text(" to "), _player(target["seat"])]
        elif from_hand and not to_hand:
            verb, origin = "played" if target else "put", []
            goal = [] if target and target["label"] in PLAY_AREAS and target["seat"] in (None, seat) else goal
        elif to_hand and source and source["id"].endswith("deck") and source["seat"] in (None, seat):
            verb, origin, goal = "drew", [], []
        elif to_hand and not from_hand:
            verb, goal = "took", []
        else:
            verb = "took" if target and target["seat"] == seat != (source and source["seat"]) else "moved"
        return [_player(seat), _text(f" {verb} "), *cards, *origin, *goal]

    def _pile(self, pile: PileName, subject: int | None) -> list[Part]:
        label = pile["label"] + " pile" * needs_the_word_pile(pile["label"])
        label = "cards in play" if label == "in play" else label
        if pile["seat"] is None:
            return [_text(label if label[-1:].isdigit() else f"the {label}")]
        if subject and pile["seat"] == subject != self._viewer:
            return [_text(f"their {label}")]
        return [{"text": label, "seat": pile["seat"]}]

    def _cards(self, cards: Sequence[str | None]) -> list[Part]:
        copies = Counter(card for card in cards if card is not None)
        if len(copies) > MOST_NAMED or not copies:
            return [_text("a card" if len(cards) == 1 else f"{len(cards)} cards")]
        named: list[list[Part]] = [
            [*[_text(f"{count} × ")] * (count > 1), {"text": self._names[card], "card": card}]
            for card, count in copies.items()
        ]
        return _joined(named + [[_text(f"{cards.count(None)} more")]] * (None in cards))


def _merged(flights: Sequence[Flight]) -> list[Flight]:
    """Dealing goes round the table card by card, and reads better player by player."""
    merged: dict[object, Flight] = {}
    for flight in flights:
        ends = tuple(pile and pile["id"] for pile in (flight["source"], flight["target"]))
        earlier = merged.setdefault(ends, {**flight, "cards": []})
        earlier["cards"] += flight["cards"]
    return list(merged.values())


def _not_evident(seat: int, answer: list[Part], flights: Sequence[Flight]) -> list[Part]:
    """The parts of an answer that the moves which follow it do not show."""
    piles = [pile for flight in flights for pile in (flight["source"], flight["target"]) if pile]
    own = [each for each in flights[:1] if not each["source"] or each["source"]["seat"] in (None, seat)]
    cards = {card for flight in own for card in flight["cards"]}
    labels = [pile["label"] for pile in piles]

    def evident(part: Part) -> bool:
        if "card" in part:
            is_hidden = part["card"] is None
            return (
                part["card"] in cards
                or (is_hidden and bool(cards))
                or f"on {part['text']}" in " ".join(labels)
            )
        return part["text"] in labels or (part["text"].lower() == "draw" and "deck" in labels)

    return [part for part in answer if not evident(part)]


def changes(before: Scene, after: Scene, actor: int | None) -> Iterator[list[Part]]:
    """The counters that have changed. Those of the actor go without a name."""
    old = dict(_counters(before))
    for (seat, label), value in _counters(after):
        was = old.get((seat, label))
        if was == value or any("card" in part for part in value) or (was is None and ":" in label):
            continue
        name: Part = {"text": label, "seat": seat} if seat not in (0, actor) else _text(label)
        if len(value) == 1 and was and len(was) == 1 and value[0].keys() == was[0].keys() == {"text"}:
            yield [name, _text(f" {was[0]['text']} → {value[0]['text']}")]
        else:
            new = [part for part in value if part not in (was or ())]
            if new or not value:
                yield [name, *[_text(": ")] * bool(new), *_joined([[part] for part in new])]


def _counters(scene: Scene) -> Iterator[tuple[tuple[int, str], list[Part]]]:
    names = dict(zip(scene.wording.keys, scene.wording.names, strict=True))
    for seat, area in enumerate(scene.areas):
        yield from (((seat, counter["label"]), counter["value"]) for counter in area["counters"])
        if area["score"] is not None:
            score = f"{round(area['score'], 2):.10g}"
            own = {part["text"].lstrip("-") for counter in area["counters"] for part in counter["value"]}
            if score.lstrip("-") not in own:
                yield (seat, "score"), [_text(score)]
    for pile in scene.piles.values():
        for position, cell in pile["on"].items():
            card = pile["cards"][position]
            if card and pile["style"] == "row" and pile["cards"].count(card) == 1:
                seat = scene.pile_names[pile["id"]]["seat"] or 0
                yield from (
                    ((seat, f"{names[card]}: {c['label'].removeprefix('current ')}"), c["value"])
                    for c in cell["counters"]
                )
