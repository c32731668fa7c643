"""Cards in another language: `text_es` takes the place of `text`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from designkit.errors import DesignError, suggest
from designkit.project.model import LANGUAGE_CODE, Design, Project, column_key, column_names


def translate(design: Design, lang: str | None, project: Project) -> tuple[Design, list[str]]:
    """The design as it prints in a language, and a warning for each cell that lacks its translation.

    `values` stay as they are, since rules and selectors speak the list's own language.
    """
    lang = lang or project.languages[0]
    cards = project.list_of(design)
    is_first = column_key(lang) == column_key(project.languages[0])
    columns = _translations(cards.headers, (*project.languages, lang))
    if not re.fullmatch(LANGUAGE_CODE, lang):
        raise DesignError(f"'{lang}' is not a language's code.", remedy=suggest(lang, project.languages))
    warnings = []
    if not (is_first or lang in project.words or _is_translated(project, lang)):
        text = f"The list has no columns like text_{lang}, so the cards are printed untranslated."
        warnings.append(f"{cards.origin.place()}: {text}")
    if not columns:
        return design, warnings

    cells, texts, names = dict(design.cells), dict(design.texts), column_names(cards.headers)
    for header, (original, language) in columns.items():
        cell = cells.pop(header)
        if language == lang and cell:
            cells[original] = cell
            texts |= {name: cell for name, each in names.items() if each == original}
        elif language == lang and design.cells.get(original) and not is_first:
            text = f"{design.label} has no '{header}', so its '{original}' is printed."
            warnings.append(f"{cards.place(design, header)}: {text}")
    name = cells.get(cards.name_column or "", design.name)
    return replace(design, name=name, cells=cells, texts=texts), warnings


def language_suffix(project: Project, lang: str | None) -> str:
    """What a file's name gains in this language: `.es`, or nothing in the game's first."""
    return f".{lang}" if lang and lang != project.languages[0] else ""


def original_column(header: str, design: Design, lang: str, project: Project) -> str | None:
    """`text` for `text_es` in Spanish. None for the translation into another language."""
    columns = _translations(project.list_of(design).headers, (*project.languages, lang))
    original, language = columns.get(header, (header, lang))
    return original if language == lang else None


def _is_translated(project: Project, lang: str) -> bool:
    return any(_translations(cards.headers, (lang,)) for cards in project.lists)


@lru_cache(maxsize=64)
def _translations(headers: tuple[str, ...], languages: tuple[str, ...]) -> Mapping[str, tuple[str, str]]:
    """Each column that is a translation: the header that it stands in for, and its language."""
    by_key = {column_key(header): header for header in reversed(headers)}
    found = {}
    for header in headers:
        for language in languages:
            stem = column_key(header).removesuffix(f"_{column_key(language)}")
            # In a list with text_en and text_es but no text, the first language's column is the original.
            original = by_key.get(stem) or by_key.get(f"{stem}_{column_key(languages[0])}")
            if stem != column_key(header) and original and original != header:
                found[header] = (original, language)
    return found
