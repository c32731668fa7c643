"""The names in the rules' source, against those in the list."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from designkit.auditing.printed import PrintedCard
from designkit.auditing.problems import RulesProblem
from designkit.auditing.watching import slug
from designkit.engine import CardDesign
from designkit.simulation.rules.loading import Script

Slot = tuple[object, ...]  # a role that words play in the source. One for a column is (column, holder).
NEAR = 0.75
SHORTEST_TYPO = 5  # letters
_NAMING_ARGUMENTS = {"effect": 1, "phrase": 0, "append": 0, "end": 0, "track": 0}  # the rest are free text


def named_designs(scripts: Sequence[Script], printed: Sequence[PrintedCard]) -> list[bool]:
    """Whether the source spells out a mark of each card, or looks up a function that is named after it."""
    words = {word for script in scripts for word in script.words}
    nodes = [node for script in scripts for node in ast.walk(ast.parse(script.text))]
    is_looked_up = any(getattr(node, "id", "") in ("getattr", "globals") for node in nodes)
    functions = [slug(node.name) for node in nodes if isinstance(node, ast.FunctionDef) and is_looked_up]
    values = {mark for card in printed for mark in card.marks.items()}
    spelt = Counter(column for column, value in values if value in words)
    read = {
        column
        for column, count in Counter(column for column, _ in values).items()
        if 2 * spelt[column] > count
    }

    def is_named(card: PrintedCard) -> bool:
        """In a list with a column of triggers and one of effects, the rules must know both of a card's."""
        known = [
            value in words for column, value in card.marks.items() if column in read and value != card.name
        ]
        is_spelt = all(known) if known else bool(words & set(card.marks.values()))
        return (
            is_spelt or card.name in words or any(name.endswith(slug(card.name) or " ") for name in functions)
        )

    return list(map(is_named, printed))


def unknown_names(
    scripts: Sequence[Script],
    designs: Sequence[CardDesign],
    printed: Sequence[PrintedCard],
    named: Sequence[bool],
) -> Iterator[RulesProblem]:
    columns: defaultdict[str, set[str]] = defaultdict(set)
    for design in designs:
        for column, value in {**design.values, "name": design.name, "list": design.list_id}.items():
            columns[column] |= {str(value)} if isinstance(value, str) else set()
    anywhere = set().union(*columns.values())
    missing: dict[str, tuple[str, str]] = {}
    for script in scripts:
        slots: defaultdict[Slot, dict[str, int]] = defaultdict(dict)
        for slot, node in _words(ast.parse(script.text), columns):
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value:
                slots[slot].setdefault(node.value, node.lineno)
        for slot, words in slots.items():
            for word, column in _strangers(slot, list(words), columns, anywhere):
                missing.setdefault(word, (column, f"{script.place}, line {words[word]}"))
    unnamed = {
        card.marks["name"]: at
        for at, card in enumerate(printed)
        if card.count and card.text and not named[at]
    }
    spelt = {word for script in scripts for word in script.words}
    for word, (column, place) in missing.items():
        is_name = columns[column] <= columns["name"]
        near = _nearest(word, columns[column])
        if is_name and not near and len(unnamed) == 1:
            near = next(iter(unnamed))
        if not is_name and not near and len(unspelt := columns[column] - spelt - {""}) == 1:
            (near,) = unspelt
        looked_for = f"a card called “{word}”" if is_name else f"cards whose {column} is “{word}”"
        text = f"The rules look for {looked_for}, and the list has none."
        remedy = f"Is that “{near}”? " * bool(near) + f"Make the list and the rules agree ({place})."
        meant = tuple(
            at for at, card in enumerate(printed) if is_name and card.count and card.marks["name"] == near
        )
        having = [at for at, card in enumerate(printed) if card.count and card.words.get(column) == near]
        if not is_name and len(having) == 1 and near not in spelt:
            meant, text = tuple(having), f"{text} {printed[having[0]].name} has “{near}”."
        subject = word if not meant else near if is_name else printed[meant[0]].name
        yield RulesProblem("unknown-name", subject, text, remedy, meant)


def mistyped_cells(scripts: Sequence[Script], printed: Sequence[PrintedCard]) -> Iterator[RulesProblem]:
    """A cell that the rules never look for, and that is spelt almost as a commoner one which they do."""
    words = {word for script in scripts for word in script.words}
    rows = [(at, card) for at, card in enumerate(printed) if card.count]
    counts = Counter(cell for _, card in rows for cell in card.words.items())
    for at, card in rows:
        for column, value in card.words.items():
            if value in words or counts[column, value] > 1:
                continue
            known = (each for (its, each), count in counts.items() if its == column and count > 1)
            if near := next((each for each in known if each in words and _is_typo(value, each)), ""):
                text = f"{card.name} has “{value}” as its {column}, and the rules look for “{near}”."
                remedy = f"If that is a slip of the keys, type “{near}” in the list."
                yield RulesProblem("unknown-name", card.name, text, remedy, (at,))
                break  # a column may go by two names


def _is_typo(typed: str, meant: str) -> bool:
    """Two neighbours swapped, or one letter dropped or doubled. Another letter may make another word."""
    if len(meant) < SHORTEST_TYPO or not (typed + meant).replace(" ", "").isalpha():
        return False
    slips = {
        slip
        for at in range(1, len(meant) - 1)
        for slip in (
            meant[:at] + meant[at + 1] + meant[at] + meant[at + 2 :],
            meant[:at] + meant[at + 1 :],
            meant[:at] + meant[at] + meant[at:],
        )
    }
    return typed in slips


def _nearest(word: str, known: set[str]) -> str:
    folded = {each.casefold(): each for each in sorted(known)}
    return next((folded[each] for each in get_close_matches(word.casefold(), folded, 1, NEAR)), "")


def _strangers(
    slot: Slot, words: Sequence[str], columns: Mapping[str, set[str]], anywhere: set[str]
) -> Iterator[tuple[str, str]]:
    """A word is taken for a value of a column if it is compared with it, or stands among its values."""
    if isinstance(column := slot[0], str):
        is_card = "card" in str(slot[1]) or not columns[column].isdisjoint(words)
        for word in words:
            if word not in columns[column] and (is_card or _nearest(word, columns[column])):
                yield word, column
        return
    column = max(columns, key=lambda each: (len(columns[each].intersection(words)), each == "name"))
    real = len(columns[column].intersection(words))
    for word in (word for word in words if word not in anywhere and real):
        is_among = real >= 3 and real >= 0.75 * len(words) and columns[column] <= columns["name"]
        if is_among or (2 * real >= len(words) and _nearest(word, columns[column] - set(words))):
            yield word, column


def _words(tree: ast.Module, columns: Mapping[str, set[str]]) -> Iterator[tuple[Slot, ast.AST]]:
    """The options of a question are the rules' own words, and a bot's are not the rules'."""
    tops = [top for top in tree.body if "bot" not in map(ast.unparse, getattr(top, "decorator_list", ()))]
    asked = {
        inner
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "").startswith(("choose", "say"))
        for argument in node.args
        for inner in (argument, *getattr(argument, "elts", ()))
    }
    for node in (node for top in tops for node in ast.walk(top) if node not in asked):
        match node:
            case ast.Compare(left=left, ops=[op], comparators=[right]):
                for cell, other in ((left, right), (right, left)):
                    is_part = isinstance(op, ast.In | ast.NotIn) and isinstance(other, ast.Constant)
                    if isinstance(cell, ast.Attribute) and cell.attr in columns and not is_part:
                        slot = cell.attr, ast.unparse(cell.value)
                        yield from ((slot, each) for each in getattr(other, "elts", [other]))
                    elif isinstance(cell, ast.Name) and not is_part:
                        yield from (((0, cell.id), each) for each in getattr(other, "elts", [other]))
            case ast.Match(subject=ast.Attribute(attr=column, value=holder)) if column in columns:
                patterns = (each for case in node.cases for each in ast.walk(case.pattern))
                yield from (((column, ast.unparse(holder)), each) for each in patterns)
            case ast.Call(func=callee):
                name = getattr(callee, "attr", None) or getattr(callee, "id", "")
                for keyword in node.keywords if name in ("where", "react") else ():
                    if keyword.arg in columns:
                        yield (keyword.arg, "card"), keyword.value
                for at, argument in enumerate(node.args[: _NAMING_ARGUMENTS.get(str(name))]):
                    given = (each for each in getattr(argument, "elts", [argument]) if each not in asked)
                    yield from (((1, name, at), each) for each in given)
            case ast.Dict(keys=keys, values=values):
                yield from (((2, node), key) for key in keys if key)
                yield from (((3, node), each) for value in values for each in getattr(value, "elts", [value]))
            case ast.Assign(value=ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Set(elts=parts)):
                yield from (((4, node), each) for each in parts)
