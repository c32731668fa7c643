"""Writing commands for the designer to paste, so that a shell takes every word as text."""

import os
import re

# cmd and PowerShell share no way to quote these, so they are written as {U+24}, which `unescape` reads.
_UNQUOTABLE_ON_WINDOWS = r'[$`%!"“”„\0-\x1f]|\\\Z'
_ESCAPE = re.compile(r"\{U\+([0-9A-F]{2,4})\}")


def command_line(*words: object) -> str:
    """`designkit` and these words, each quoted where it needs to be."""
    return " ".join(["designkit", *map(shell_word, words)])


def shell_word(value: object, windows: bool = os.name == "nt") -> str:
    """One argument of designkit, for sh, bash, zsh and fish, or on Windows for cmd and PowerShell."""
    word = _ESCAPE.sub(lambda found: "{U+7B}" + found[0][1:], str(value))
    if windows:
        word = re.sub(_UNQUOTABLE_ON_WINDOWS, lambda found: f"{{U+{ord(found[0]):02X}}}", word)
        return word if re.fullmatch(r"[\w./\\][\w./\\:=+-]*|[\w-]+", word) else f'"{word}"'
    if re.fullmatch(r"[\w./,:@+-][\w./,:=@+-]*", word):
        return word
    if not re.search(r'[$`!"\\]', word):
        return f'"{word}"'
    # fish reads a backslash even between single quotes, so it stands outside them.
    return "".join(
        f"\\{part}" if part in "'\\" else f"'{part}'" for part in re.findall(r"['\\]|[^'\\]+", word)
    )


def unescape(argument: str) -> str:
    """The text that `shell_word` was given, from the argument that the shell hands over."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), argument)
