"""A game's theme: its colours, fonts, icons and pictures."""

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from designkit.errors import DesignError, place, suggest
from designkit.faces.emblems import icon_meaning
from designkit.faces.finder import FileFinder
from designkit.graphics.colours import Colour, colour_for, find_colour, parse_colour, parse_paint
from designkit.graphics.images import Art, UnreadableArt, read_art
from designkit.project import Project, inside
from designkit.project.files import ART_SUFFIXES, folder_entries
from designkit.project.looks import LOOKS
from designkit.project.markup import from_html
from designkit.text.fontfiles import FONT_SUFFIXES, describe, fonts_in
from designkit.text.fonts import Family, Typeface, built_in_families, typeface
from designkit.text.icon_sets import Credit, IconLibrary, SetIcon, to_icon
from designkit.text.icons import Icon, built_in_icons, icon_key
from designkit.text.markup import Span, parse_markup

_COLOURS = {"accent": "#2f5d8a", "ink": "#22252b", "paper": "#ffffff"}
_ALWAYS_BUILT_IN = ("Fira Sans", "Baloo 2")  # the others give way to a font of the game that has their name


class Theme:
    def __init__(self, project: Project, lang: str) -> None:
        self.credits: set[Credit] = set()  # for the icons of sets that have been used so far
        self._project, self._lang = project, lang
        self.finder = FileFinder(project)
        self.files = self.finder.files
        self._sets = IconLibrary(list(self.finder.homes), self._admit)
        self._read_art = cache(read_art)  # for each theme, so that a new one sees a file that has changed
        self._hints: dict[str, str] = {}
        self.paint = cache(lambda text: parse_paint(text, self._colours))
        self._typefaces: dict[str, Typeface] = {}

        settings = dict(project.theme)
        if project.look not in (None, "default"):
            look = LOOKS[project.look or ""]
            settings = {"accent": look.accent, "heading_font": look.heading_font} | settings
        self._colours: dict[str, Colour] = {}
        for name, text in settings.get("colours", {}).items():
            with self._setting(f"colours.{name}"):
                self._colours[name.lower()] = self.colour(text)
        for name, default in _COLOURS.items():
            with self._setting(name):
                self._colours[name] = self.colour(settings.get(name, default))
        self.accent, self.ink, self.paper = (self._colours[name] for name in _COLOURS)

        self.has_own_accent = "accent" in project.theme

        self._icons: dict[str, str | Path | SetIcon] = {}
        for name, text in settings.get("icons", {}).items():
            with self._setting(f"icons.{name}"):
                if not (icon := self.icon(text)):
                    raise DesignError(f"'{text}' is no icon and no file", remedy=self.suggest_icon(text))
                self._icons[icon_key(name)] = icon

        with self._setting("fallback_fonts"):
            self._fallbacks = [self._family(name) for name in settings.get("fallback_fonts", [])]
        with self._setting("font"):
            self.body = self.typeface(settings.get("font", "Fira Sans"))
        with self._setting("heading_font"):
            self.heading = (
                self.typeface(settings["heading_font"]) if "heading_font" in settings else self.body
            )
        self._typefaces |= {"body": self.body, "heading": self.heading}

    @contextmanager
    def _setting(self, key: str) -> Iterator[None]:
        try:
            yield
        except DesignError as error:
            where = error.place or place(self._project.settings_path or "game.toml")
            raise DesignError(f"[theme] {key}: {error.cause}", where, error.remedy) from error

    def colour(self, text: str) -> Colour:
        return parse_colour(text, self._colours)

    def find_colour(self, text: str) -> Colour | None:
        return find_colour(text, self._colours)

    def names_colour(self, word: str) -> bool:
        """Whether [theme] has a colour of this name."""
        return word.strip().lower() in self._colours

    def any_colour(self, word: object) -> Colour:
        """For a suit or a faction, whether or not it names a colour."""
        name = str(word).strip() or "accent"
        return self.find_colour(name) or colour_for(name, self._colours.values())

    def spans(self, text: str) -> list[Span]:
        return parse_markup(from_html(text), self._inline_icon, self.find_colour)

    def icon(self, name: str) -> str | Path | SetIcon | None:
        """The theme's icon of that name, else a file, else one of a set, else a built-in icon's character."""
        key = icon_key(name)
        if key in self._icons:
            return self._icons[key]
        if name.lower().endswith(ART_SUFFIXES):
            return self.art(name)
        own = None if ".." in name else self.finder.file(name, ("icons",), ART_SUFFIXES)
        return own or self._sets.find(name) or built_in_icons().get(key.removeprefix("mdi:"))

    def use(self, icon: Path | SetIcon) -> Icon:
        """An icon that is about to be drawn."""
        if isinstance(icon, SetIcon):
            self.credits.add(icon.credit)
            return to_icon(icon)
        try:
            art = self.picture(icon)
        except UnreadableArt:  # which is reported where it is drawn
            return Icon(icon)
        return Icon(icon, art.width / art.height)

    def _inline_icon(self, name: str) -> str | Icon | None:
        found = self.icon(name)
        return self.use(found) if isinstance(found, Path | SetIcon) else found

    def lacks_icon(self, name: str) -> bool:
        """A letter or two in braces, or `{T:draw}`, is more likely the game's own notation than a slip."""
        prefix, colon, _ = name.lower().partition(":")
        prefixes = "mdi", "game-icons", *(each.prefix for each in self._sets.sets)
        is_name = prefix in prefixes if colon else len(name) > 2
        return is_name and not self.icon(name)

    @property
    def has_icon_sets(self) -> bool:
        return bool(self._sets.sets)

    def own_icons(self) -> list[str]:
        """The names of the theme's icons, of the files in `icons`, and of the icons of sets."""
        files = (path for folder in self.finder.folders(("icons",)) for path in folder_entries(folder))
        stems = (path.stem for path in files if path.suffix.lower() in ART_SUFFIXES)
        return list(dict.fromkeys([*self._icons, *stems, *self._sets.names(False)]))

    def _admit(self, path: Path) -> None:
        self.files.add(inside(self._project, path.name, path.parent))

    def suggest_icon(self, name: str) -> str:
        # Comparing with thousands of names is slow, and a list may hold a great many unknown ones.
        if (key := icon_key(name)[:40]) not in self._hints and len(self._hints) < 50:
            names = [*self._icons, *self._sets.names(":" in key), *built_in_icons()]
            alike = [
                each
                for each in names
                if each[:1] == key[:1] and abs(len(each) - len(key)) < 2 + len(key) // 6
            ]
            self._hints[key] = icon_meaning(key) or next(iter(get_close_matches(key, alike, 1, 0.75)), "")
        first = (
            f"Did you mean '{hint}'?" if (hint := self._hints.get(key)) else "Name a Material Design icon."
        )
        return f"{first} For one of your own, put a picture of that name in icons/."

    def art(self, name: str) -> Path | None:
        return self.finder.art(name)

    def picture(self, path: Path | Art) -> Art:
        return path if isinstance(path, Art) else self._read_art(path)

    def typeface(self, name: str) -> Typeface:
        if name not in self._typefaces:
            self._typefaces[name] = typeface(self._family(name), *self._fallbacks, lang=self._lang)
        return self._typefaces[name]

    def own_font_files(self, name: str) -> list[Path]:
        """The designer's files for a font; none for a built-in one."""
        return [file.path for file in self._family(name).files if file.digest]

    def _family(self, name: str) -> Family:
        """By the name of a file, whose neighbours give bold and italic, or by the family's own name."""
        built_in = built_in_families()
        if name in _ALWAYS_BUILT_IN:
            return built_in[name]
        if path := self.finder.file(name, ("", "fonts"), ("",) if Path(name).suffix else FONT_SUFFIXES):
            file = describe(path)
            kin = [other for other in fonts_in(path.parent) if other.family == file.family]
            return Family((file, *kin), 400 if file.weights else file.weight, file.italic)
        own = [file for folder in self.finder.folders(("", "fonts")) for file in fonts_in(folder)]
        if kin := [file for file in own if file.family.casefold() == name.casefold()]:
            self.files.update(inside(self._project, file.path, file.path.parent) for file in kin)
            return Family(tuple(kin))
        if name in built_in:
            return built_in[name]
        hint = suggest(name, [*built_in, *(file.family for file in own)])
        remedy = f"{hint} For a font of your own, put its .ttf or .otf in the game's fonts folder."
        raise DesignError(f"there is no font '{name}'", remedy=remedy)
