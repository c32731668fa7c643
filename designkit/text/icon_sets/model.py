"""An icon set, whatever file it came in."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from designkit.errors import DesignError, place
from designkit.project.translations import Words

DOWNLOAD_AGAIN = "Download the set again, or take it out of the game's folder."

# The files of an archive or a folder, by their paths within it, each with a function that reads it.
Members = Mapping[str, Callable[[], bytes]]


class Credit(NamedTuple):
    """Who made an icon. A part that its set does not state is empty."""

    source: str  # the set's name
    artist: str
    licence: str
    licence_url: str


def credit_lines(credits: Iterable[Credit], words: Words) -> Iterator[str]:
    """One for each set."""
    for (source, licence, url), alike in groupby(sorted(credits), itemgetter(0, 2, 3)):
        artists = sorted({credit.artist for credit in alike} - {""}, key=str.casefold)
        made_by = words("Icons made by {artists}", artists=words.listed(artists or [source]))
        yield " · ".join(filter(None, [made_by, source * bool(artists), licence, url.split("://")[-1]]))


@dataclass(frozen=True)
class SetIcon:
    path: Path  # the set's file, followed by the icon's name
    data: bytes = field(repr=False)  # an SVG or a PNG
    one_colour: bool  # and so takes the colour of the text around it
    credit: Credit


class IconSet(NamedTuple):
    path: Path
    prefix: str
    icons: Mapping[str, Callable[[], SetIcon]]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Archives and JSON fail in every possible way when they are damaged."""
    try:
        yield
    except DesignError:
        raise
    except Exception as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else error
        raise DesignError(f"these icons cannot be read ({reason})", place(path), DOWNLOAD_AGAIN) from error
