"""What people write about a game that they played. An answer that could mean two things is refused."""

import re
from collections.abc import Sequence
from statistics import fmean

from designkit.errors import DesignError
from designkit.project.reader.guessing.cells import is_nothing

_NUMBER = r"\d{1,4}(?:[.,]\d{1,2}|\.\d+(?<!\.\d{3}))?"
_SPAN = rf"({_NUMBER})(?: ?(?:-|–|to) ?({_NUMBER}))?"
_MINUTES = r"(?:m|mins?\.?|minut[eo]s?|['’′])"
_HOURS = r"(?:h|hrs?|hours?|horas?)"
_ROUGHLY = re.compile(r"^(~|≈|about|around|approx\.?|roughly|ca?\.|unos|aprox\.?) ?|(ish|\?|\+)$")
_SPOKEN_MINUTES = {
    r"(a )?quarter (of an )?hour|(un )?cuarto de hora": 15,
    r"(a )?(half|1/2|½)[ -]?(an )?(hour|hr|h)|media hora": 30,
    r"(three[ -]quarters|3/4) (of an )?hour|tres cuartos de hora": 45,
    r"(an|one) hour|una hora": 60,
    r"(an |one |1 )?hour and a half|(one|1) ?(and a half|½| 1/2) ?(hours?|hrs?|h)|(una )?hora y media": 90,
    r"(two|dos) ho(ur|ra)s": 120,
}
_COUNTS = {"solo": 1} | {
    word: count
    for words in ("one two three four five six seven eight", "uno dos tres cuatro cinco seis siete ocho")
    for count, word in enumerate(words.split(), 1)
}
_AND = r"[,;/&+\n]| (?:and|y|e|et|und) "
_CROWD = re.compile(r"\b(friends|kids|others|family|parents|group|amig[oa]s|niños|hij[oa]s|familia)\b")
# A spreadsheet makes a date of 4/5, and saves it as 5-Apr. The others are not the number alone.
_NO_RATING = re.compile(
    r"^\d+[- ](jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|abr|ago|dic)\.?$"
    r"|½|\b(half|medi[oa]|(out of|de|sobre) (three|four|six|seven|ten|diez))\b"
)
_EVERYBODY = r"every(body|one)|all( of us)?|todos"
_NOBODY = r"no[ -]?(body|one)|nadie"
_TEAM = rf"{_EVERYBODY}|we|us|(the )?(players|team)"
_GAME = r"(the )?game|el juego"
_WIN, _LOSE = r"won|wins?", r"lost|loss|loses?"
_ALL_WON = re.compile(
    rf"(({_TEAM}|i) )?(all |both )?({_WIN})|{_TEAM}|({_GAME}) ({_LOSE})"
    r"|we did|yes|true|verdadero|victory|ganamos|victoria|s[ií]"
)
_ALL_LOST = re.compile(
    rf"(({_TEAM}|i) )?(all |both )?({_LOSE})|({_NOBODY}|{_GAME})( ({_WIN}))?"
    r"|no|fals[eo]|defeat|perdimos|derrota"
)
_TIE = re.compile(rf"\W*({_EVERYBODY}|{_NOBODY})( ({_WIN}))?\W*")  # rivals may say this too
_DRAW = re.compile(r"(a )?(tied?|drawn?|empate)( game)?[.!]?")
# What may follow a result, as in `lost on the last card`, unless it has a result or a winner of its own.
_HOW = re.compile(
    rf"\b({_WIN}|{_LOSE})( ?[,(]| (-|–|on|in|at|after|with|because) )(?!.*\b({_WIN}|{_LOSE}|by|to)\b).*"
)
_FORMULA_STARTS = ("=", "+", "-", "@")


class UnknownScale(DesignError):
    """A rating in a column that may be out of 5 or out of 10."""


def guarded(text: str) -> str:
    """So that a spreadsheet does not take it for a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def unguarded(cell: str) -> str:
    return cell[1:] if re.match(r"'([=+@-]|[\d.]+$)", cell) else cell


def is_blank(cell: str) -> bool:
    return not cell or cell == "?" or is_nothing(cell)


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _plain(cell: str) -> str:
    return _ROUGHLY.sub("", " ".join(cell[:200].lower().split())).strip()


def _unclear(cell: str, what: str, remedy: str) -> DesignError:
    return DesignError(f"'{cell:.40}' is not clear as {what}.", remedy=remedy)


def players(cell: str) -> int:
    """A number, or their names."""
    text = re.sub(r" ?(p|players?|people|personas?|jugador(a|[ae]s)?)$", "", _plain(cell))
    names = re.split(_AND, cell)
    if re.fullmatch(r"\+?0*[1-9]\d?([.,]0+)?", text):
        return int(_number(text))
    if text in _COUNTS:
        return _COUNTS[text]
    has_group = _CROWD.search(text) or any(word in _COUNTS for word in re.findall(r"\w+", text))
    if len(names) > 1 and not has_group and not re.search(r"\d", cell):
        return sum(bool(name.strip()) for name in names)
    raise _unclear(cell, "a number of players", "Write it like 4.")


def time_unit(header: str) -> int | None:
    """In minutes, if the header names one unit."""
    units = [size for size, signs in ((1, "min"), (60, rf"\b{_HOURS}\b")) if re.search(signs, header.lower())]
    return units[0] if len(units) == 1 else None


def minutes(cell: str, header: str = "minutes") -> float:
    text, length = _plain(cell).removeprefix("+"), 0.0
    if spoken := [size for words, size in _SPOKEN_MINUTES.items() if re.fullmatch(words, text)]:
        length = spoken[0]
    elif found := re.fullmatch(rf"{_SPAN} ?(?:({_MINUTES})|({_HOURS}))?", text):
        number = fmean(map(_number, filter(None, found.groups()[:2])))
        unit = 1 if found[3] else 60 if found[4] else time_unit(header)
        if (unit is None and 0 < number < 4) or (unit == 60 and not found[4] and 8 < number <= 1440):
            raise _unclear(cell, "minutes or hours", f"Write {number:g} min or {number:g} h.")
        if unit != 60 or not re.search(r"[.,](15|30|45)", text):  # 1.30 may be an hour and a half
            length = number * (unit or 1)
    elif found := re.fullmatch(rf"(\d\d?) ?{_HOURS} ?(\d\d?) ?{_MINUTES}?", text):
        length = 60 * int(found[1]) + int(found[2])
    elif found := re.fullmatch(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?", text):
        first, second = int(found[1]), int(found[2])
        # No card game takes under four minutes as often as over an hour, and none takes nine hours.
        if first < 4:
            length = 60 * first + second + int(found[3] or 0) / 60
        elif first > 8 and not int(found[3] or 0) and (first > 23 or "time" not in header.lower()):
            length = first + second / 60
    if not 1 <= length <= 1440:
        raise _unclear(cell, "the length of a game", "Write it in minutes, like 45.")
    return length


def fun_scale(header: str, cells: Sequence[str]) -> int | None:
    """The best rating: 5, or what the header says. None where only the cells hint at ten."""
    if re.search(r"\b10\b", header):
        return 10
    if found := re.search(r"(?:\b1 ?(?:-|–|to|al?) ?|out of |/)([3-9]|20|100)\b", header):
        return int(found[1])
    if len(ends := re.findall(r"\b(\d) ?[=(]", header)) > 1 and max(ends) > "2":  # 1 = dull, 7 = great
        return int(max(ends))
    if re.search(r"(\b1\D{1,5}|of )5\b", header):
        return 5
    return None if any(re.fullmatch(r"([6-9]|10)([.,][05])?", cell) for cell in cells) else 5


def fun(cell: str, scale: int | None, decimal_comma: bool) -> list[float]:
    """One rating for each player who gave one, from 1 to 5."""
    text = re.sub(r" ?(/|out of|of) ?(?=5|10)", "/", _plain(cell))
    if _NO_RATING.search(text):
        raise _unclear(cell, "a rating", "Write it as a plain number, such as 4 or 3.5.")
    if stars := re.fullmatch(r"([★⭐*]{1,5})☆*", text.replace("\ufe0f", "")):
        return [len(stars[1])]
    if re.fullmatch(r"\d,\d0?", text) and (decimal_comma or text[-1] == "0"):
        text = text.replace(",", ".")
    elif re.fullmatch(r"\d,5", text):
        raise _unclear(cell, "one rating or two", f"Write {text[0]}.5 for one, or {text[0]}, 5 for two.")
    ratings = []
    for part in re.split(r"[,; ]+", re.sub(r"(?<=\d) ?[-–(:]? ?[^\W\d]\D*$", "", text).strip(",; ")):
        found = re.fullmatch(r"\+?(\d{1,3}(?:\.\d+)?)(?:/(5|10))?", part)
        if found and not (found[2] or scale):
            raise UnknownScale(
                "This rating is over 5, so the column's scale is not clear and its ratings are left out.",
                remedy="Correct it; or if they are out of 10, put (1-10) in its header.",
            )
        if not found or not 1 <= float(found[1]) <= (best := int(found[2] or scale or 5)):
            raise _unclear(cell, "a rating", f"Write 1 to {scale or 5}, or one for each player: 2, 3, 3.")
        ratings.append(1 + (float(found[1]) - 1) * 4 / (best - 1))
    return ratings


def joint_result(cell: str) -> bool | None:
    """Whether the whole table won or lost, if that is what the cell says."""
    said = _HOW.sub(r"\1", _plain(cell)).strip("¡!.")
    return True if _ALL_WON.fullmatch(said) else False if _ALL_LOST.fullmatch(said) else None


def result_signs(header: str, cells: Sequence[str]) -> dict[str, str]:
    """What single letters and digits stand for in this column. Elsewhere they are initials and seats."""
    header, digits = header.lower(), {cell for cell in cells if cell.isdigit()}
    if re.search(r"winner|winning|\bwho\b|which|\bby\b|seat|ganador|qui[eé]n", header):
        return {}
    signs = {"w": "won", "y": "won", "l": "lost", "n": "lost"}
    if digits <= {"0", "1"} and ("0" in digits or re.search(r"^did|\?|/", header)):
        signs |= {"1": "won", "0": "lost"}
    return signs


def seem_joint(cells: Sequence[str]) -> bool:
    """Whether these are the results of a co-operative game."""
    joint = [cell for cell in cells if joint_result(cell) is not None]
    return not all(_TIE.fullmatch(_plain(cell)) for cell in joint) and len(joint) >= len(cells) / 2


def winning_seats(cell: str, players: int | None = None) -> list[int] | None:
    """From `2`, `Seat 2 (Ann)`, `1 and 3`, `everybody` or `nobody`. None for a name."""
    if (won := joint_result(cell)) is not None:
        return list(range(1, (players or 1) + 1)) if won else []
    text = re.sub(
        rf"\b(seats?|players?|puestos?|jugador(a|[ae]s)?|el|la|p)(?![a-z])|{_AND}|(?<=\d)(st|nd|rd|th|\.?[ºª]|\.0+)\b",
        " ",
        re.sub(r"^[^\d(]+\((seat \d+)\)$|\([^\d()]+\)", r"\1", cell.lower()),
    )
    words = text.replace("first", "1").replace("second", "2").split()
    are_seats = words and all(re.fullmatch(r"[1-9]\d?", word) for word in words)
    return list(map(int, words)) if are_seats else None


def winner(cell: str, players: int | None, together: bool | None = None) -> str:
    """`together` says whether the players of this game win or lose as one, if that is known."""
    if not together and _DRAW.fullmatch(_plain(cell)):
        if players != 2:
            raise _unclear(cell, "the winner", "Write the seats that tied, like 1 and 3.")
        return "1 and 2"
    result = joint_result(cell)
    whole_table = rf"{_EVERYBODY}|both" if result else rf"{_EVERYBODY}|both|{_NOBODY}|{_GAME}"
    is_shared = players == 1 or re.search(rf"\b({whole_table})\b", _plain(cell))
    if together is False and result is not None and not is_shared:
        remedy = (
            "Write the winner's seat. If the players win or lose together, write won or lost in each row."
        )
        raise _unclear(cell, "the winner among rivals", remedy)
    if together and winning_seats(cell, players) not in ([], list(range(1, (players or 1) + 1))):
        raise _unclear(cell, "the result of players who win or lose together", "Write won or lost.")
    if players and max(winning_seats(cell) or [0]) > players:
        raise _unclear(
            cell, f"the winner among {players}", "Write the winner's seat, where seat 1 went first."
        )
    return "won" if together and joint_result(cell) is None else cell
