"""The HTML and BBCode that other tools leave in cells, as card markup or as plain text."""

import html
import html.entities
import re
from functools import lru_cache

from designkit.project.files import ART_SUFFIXES

_TAG = re.compile(
    r"""<(?P<close>/?)(?P<name>[a-z][a-z1-6]{0,9})(?P<rest>(?:[ =/](?:"[^"<>]*"|[^<>"]){0,400})?)>
      | \[(?P<bb_close>/?)(?P<bb_name>[biu]|colou?r|center|size|font)(?P<bb_rest>(?:=[^][<>]{1,40})?)\]""",
    re.IGNORECASE | re.VERBOSE,
)
_BB_IMAGE = re.compile(r"\[img[^][]{0,40}\](?:res://)?([^][<>]{1,200})\[/img\]", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,30});")
_SOURCE = re.compile(r"""\b(?:src|name) ?= ?(?:"([^"]+)"|'([^']+)'|([^\s"']+?)/?(?=\s|$))""", re.IGNORECASE)
_COLOUR = re.compile(r"""(?:^|(?<![\w-])colou?r ?)[=:] ?["']?(#?\w+(?:\([\d,. %]+\))?)""", re.IGNORECASE)
_STYLES = {"b": re.compile(r"font-weight: ?(bold|[6-9]00)"), "i": re.compile(r"font-style: ?italic")}
_EMPHASIS = {"b": "b", "strong": "b", "i": "i", "em": "i", "cite": "i"} | {f"h{n}": "b" for n in range(1, 7)}
_BLOCKS = {"p", "div", "ul", "ol", "li", "center", "blockquote", "table", "tr", *(f"h{n}" for n in "123456")}
_INLINE = {"span", "font", "u", "a", "small", "big", "sup", "sub", "size", "code", "mark", "nobr", "tbody"}
_PAIRED = {*_EMPHASIS, *_BLOCKS, *_INLINE, "td", "th", "color", "colour"}
_BREAK = "\ufdd2"  # the edge of a block, until those side by side have become one line end
_BREAKS = re.compile(rf"(?<!\s)\s*+{_BREAK}[\s{_BREAK}]*")
_OURS = re.compile(r"</?(?:[bi]|colou?r(?:=[^<>]{1,40})?)>", re.IGNORECASE)
_STARS = re.compile(r"(?<![\w*])(\*{1,3})(?=[^\s*])(.{1,300}?)(?<=[^\s*])\1(?![\w*])")
_PICTURE = re.compile(r"\{[^{}]{1,200}(?:" + "|".join(map(re.escape, ART_SUFFIXES)) + r")\}", re.IGNORECASE)


@lru_cache(maxsize=2048)
def from_html(text: str) -> str:
    """Known tags and entities become card markup. Any other, such as `<Fire>`, stays as typed."""
    if "<" in text or "[/" in text:
        text = _without_tags(_BB_IMAGE.sub(r"{\1}", text))
    # A word joiner keeps `&lt;b&gt;` from being read as a tag.
    return _ENTITY.sub(lambda found: _character(found[0]).replace("<", "<\u2060"), text)


def plain_text(text: str) -> str:
    """The words alone, for a message, a file's name or a comparison. `{sword}` stays."""
    text = from_html(text)
    if "</" in text:
        text = _OURS.sub("", text)
    text = _PICTURE.sub("", _STARS.sub(r"\2", text))
    return re.sub(r"<br ?/?>|\\n", "\n", text, flags=re.IGNORECASE).replace("\u2060", "")


def _character(entity: str) -> str:
    known = entity[1] == "#" or entity[1:] in html.entities.html5
    return html.unescape(entity) if known else entity


def _without_tags(text: str) -> str:
    tags = list(_TAG.finditer(text))
    written: dict[int, str] = {}
    waiting: dict[str, list[int]] = {}
    lists: list[int | None] = []  # the next number of each open list; None for bullets
    for index, tag in enumerate(tags):
        typed = tag["name"] or tag["bb_name"]
        name, rest = typed.lower(), tag["rest"] or tag["bb_rest"] or ""
        if tag["close"] or tag["bb_close"]:
            if waiting.get(name):
                start = waiting[name].pop()
                before, written[index] = _pair(name, tags[start]["rest"] or tags[start]["bb_rest"] or "")
                written.setdefault(start, before)
            if name in ("ul", "ol") and lists:
                lists.pop()
        elif name in ("img", "sprite") and (source := _SOURCE.search(rest)):
            path = source[source.lastindex or 0].replace("\\", "/").removeprefix("./")
            if name == "sprite" or "." in path or "/" in path:
                written[index] = "{" + path + "}"
        elif name == "hr" and (typed.islower() or rest):
            written[index] = _BREAK
        elif name in _PAIRED:
            waiting.setdefault(name, []).append(index)
            if name in ("ul", "ol"):
                lists.append(1 if name == "ol" else None)
            elif typed in ("p", "li"):  # HTML lets these two go unclosed
                written[index] = _BREAK + (_bullet(lists) if name == "li" else "")
    if not written:
        return text
    pieces, done = [], 0
    for index, tag in enumerate(tags):
        pieces += [text[done : tag.start()], written.get(index, tag[0])]
        done = tag.end()
    return "\n".join(filter(None, _BREAKS.split("".join([*pieces, text[done:]]))))


def _pair(name: str, attributes: str) -> tuple[str, str]:
    """What stands for a tag, and for the one that closes it."""
    styles = [style for style, sign in _STYLES.items() if sign.search(attributes)]
    styles += _EMPHASIS.get(name, "")
    before, after = "".join(f"<{s}>" for s in styles), "".join(f"</{s}>" for s in reversed(styles))
    if name in ("color", "colour") and attributes[:1] == "=":
        return f"<{name}{attributes}>", f"</{name}>"
    if name != "size" and (colour := _COLOUR.search(attributes)) and (name, attributes[0]) != ("font", "="):
        before, after = f"<color={colour[1]}>{before}", f"{after}</color>"
    edge = _BREAK * (name in _BLOCKS)
    return edge + before, after + edge + " " * (name in ("td", "th"))


def _bullet(lists: list[int | None]) -> str:
    if not lists or (number := lists[-1]) is None:
        return "•\xa0"
    lists[-1] = number + 1
    return f"{number}.\xa0"
