"""The names and words that the rules use for each card. Only these can be why it does what it does."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from designkit.auditing.printed import PrintedCard
from designkit.auditing.watching import slug
from designkit.simulation.rules.loading import Script

DEEPEST = 2  # calls, from a card's own code


def vocabularies(scripts: Iterable[Script], printed: Sequence[PrintedCard]) -> list[frozenset[str]]:
    """By design, as slugs: all in the code that spells out one of its marks, and in what that calls."""
    functions: defaultdict[str, set[str]] = defaultdict(set)
    marked: defaultdict[str, set[str]] = defaultdict(set)
    for node in (node for script in scripts for node in ast.walk(ast.parse(script.text))):
        if isinstance(node, ast.FunctionDef):
            functions[slug(node.name)] |= _words([node])
        for naming, code in _governed(node):
            words = _words([*naming, *code])
            for mark in _words(naming):
                marked[mark] |= words
    found = []
    for card in printed:
        marks = {slug(mark) for mark in card.marks.values()} - {""}
        own = {name for name in functions if name.endswith(tuple(marks))}
        words = own.union(*(marked[mark] for mark in marks))
        for _ in range(DEEPEST):
            words = words.union(*(functions.get(word, ()) for word in words))
        found.append(frozenset(words))
    return found


def _governed(node: ast.AST) -> Iterator[tuple[Sequence[ast.AST], Sequence[ast.AST]]]:
    """Where a card may be named, with the code that is then for it."""
    match node:
        case ast.FunctionDef(decorator_list=decorators):
            yield from (([each], node.body) for each in decorators)
        case ast.If(test=test) | ast.While(test=test) | ast.For(iter=test) | ast.match_case(pattern=test):
            yield [test], node.body
        case ast.Dict(keys=keys, values=values):
            yield from (([key], [value]) for key, value in zip(keys, values, strict=True) if key)
        case ast.Assign(value=ast.Dict()):
            pass
        case ast.Assign() | ast.AugAssign() | ast.Return() | ast.Expr():
            yield [node], []


def _words(nodes: Sequence[ast.AST]) -> set[str]:
    parts = [part for node in nodes for part in ast.walk(node)]
    spelt = (getattr(part, key, None) for part in parts for key in ("id", "attr", "value"))
    return {slug(word) for word in spelt if isinstance(word, str)}
