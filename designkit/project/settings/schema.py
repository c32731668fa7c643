"""Every key that game.toml may hold, and the value that it takes. Import it late: pydantic is slow."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, Field, GetPydanticSchema, TypeAdapter, ValidationError, with_config
from pydantic_core import ErrorDetails, core_schema
from typing_extensions import TypedDict

from designkit.options import print_setting_types
from designkit.project.kinds import KINDS
from designkit.project.looks import LOOKS
from designkit.project.model import LANGUAGE_CODE, is_option
from designkit.project.roles import HIDE, ROLES, SHOW

VERSION = 1  # of the format; raise it when a key changes its meaning


def _takes(wanted: str) -> GetPydanticSchema:
    """Any fault in the value is one error of the type "value", whose message says what is wanted."""
    return GetPydanticSchema(
        lambda kind, build: core_schema.custom_error_schema(build(kind), "value", custom_error_message=wanted)
    )


def _holds(test: Callable[[Any], bool]) -> AfterValidator:
    def check(value: Any) -> Any:
        if not test(value):
            raise ValueError
        return value

    return AfterValidator(check)


def _one_of(*names: str) -> Any:
    return Annotated[Literal[names], _takes("one of " + ", ".join(f'"{name}"' for name in names))]


def _table(**keys: Any) -> Any:
    """A dictionary among the keys is a table too."""
    kinds = {key: _table(**kind) if isinstance(kind, dict) else kind for key, kind in keys.items()}
    return with_config(extra="forbid", strict=True)(TypedDict("Table", kinds, total=False))  # type: ignore[operator]


Text = Annotated[str, Field(pattern=r"^[^\x00]*$"), _takes("text in quotes")]
Texts = Annotated[list[Text], _takes('a list of texts, like ["a", "b"]')]
YesNo = Annotated[bool, _takes("true or false")]
Number = Annotated[float, Field(gt=-1e30, lt=1e30), _takes("a number")]
Above0 = Annotated[float, Field(gt=0, lt=1e30), _takes("a number above 0")]
Whole = Annotated[int, Field(ge=0), _takes("a whole number, 0 or more")]
Positive = Annotated[int, Field(gt=0), _takes("a whole number above 0")]
TextOrWhole = Annotated[Text | Whole, _takes("text in quotes, or a whole number")]
TextOrFalse = Annotated[
    Text | bool, _holds(lambda v: v is not True), _takes("text in quotes, or false for none")
]
Rows = Annotated[TextOrWhole | list[TextOrWhole], _takes('rows, like [7, 12] or "7, 12..14"')]
Headers = Annotated[Text | Texts, _takes('headers, like ["Notes", "Artist"]')]
Changes = Annotated[Text | Texts, _takes("a list of changes, each in quotes")]
Pair = Annotated[
    Text | Annotated[list[Number], Field(min_length=2, max_length=2)], _takes("two numbers, like [0.5, -1]")
]
Seats = Annotated[int, Field(ge=1, le=100)]
Players = Annotated[
    Seats | Annotated[list[Seats], _holds(lambda v: bool(v) and v == sorted(v))],
    _takes("the fewest and the most, like [2, 4], from 1 to 100"),
]
Option = Annotated[
    Any, _holds(is_option), _takes("a number, text, true or false, or a list or table of these")
]
Goal = Annotated[Text | Number, _takes('a range in quotes, like "40..60"')]
Languages = Annotated[
    list[Annotated[str, Field(pattern=f"^{LANGUAGE_CODE}$")]],
    Field(min_length=1),
    _takes('a list of language codes, like ["en", "es"]'),
]

_PRINT_TYPES: dict[object, Any] = {
    str | None: Text,
    float | None: Number,
    int | None: Whole,
    bool | None: YesNo,
    str | Sequence[float] | None: Pair,
}
_Roles = _table(**dict.fromkeys([*ROLES, "color", "flavor"], TextOrFalse), **{HIDE: Headers, SHOW: Headers})
_Mode = _table(rules=Text, players=Players, options=dict[str, Option], goals=dict[str, Goal])
_Choices = Annotated[
    list[Text | Number | bool] | dict[str, Text],
    _holds(lambda v: len(v) == len(set(v)) > 1),
    _takes('two or more different answers, like [1, 2], [true, false] or ["deck", "pool"]'),
]
_Ruling = _table(question=Text, answer=Text, choices=_Choices)
_Shown = Annotated[dict[str, Text] | list[Text], _takes('attributes with labels, like { life = "Life" }')]
_TableGoal = Annotated[Text | dict[str, Text], _takes("a sentence in quotes, or one for each mode")]
_Patch = _table(set=Changes, count=Changes)


def _each(value: Any) -> Any:
    """A table whose keys the designer chooses."""
    return dict[str, value]


TABLES: dict[str, dict[str, Any]] = {
    "cards": {
        **dict.fromkeys(
            ("id", "list", "size", "template", "columns", "separator", "encoding", "decimal"), Text
        ),
        **dict.fromkeys(("back", "name", "count"), TextOrFalse),
        "kind": _one_of(*KINDS),
        "shape": _one_of("rect", "round", "hex"),
        "look": _one_of(*LOOKS),
        "roles": _Roles,
        "sheet_roles": _each(_Roles),
        "sheet": TextOrWhole,
        "header": Whole,
        "keep_rows": Rows,
        "skip_rows": Rows,
    },
    "print": {key: _PRINT_TYPES[kind] for key, kind in print_setting_types().items()},
    "theme": {
        **dict.fromkeys(("font", "heading_font", "accent", "ink", "paper"), Text),
        **dict.fromkeys(("colours", "colors", "icons"), _each(Text)),
        "fallback_fonts": Texts,
    },
    "rulebook": {
        **dict.fromkeys(("tagline", "credits", "group_by", "hook", "contact"), Text),
        **dict.fromkeys(("steps", "features"), Texts),
        "age": TextOrWhole,
        "seconds_per_turn": Above0,
        "minutes": TextOrWhole,
    },
    "table": {"show": _Shown, "goal": _TableGoal},
    "box": {"sleeved": YesNo, "thickness": Above0, "only": Text},
}
GAME: dict[str, Any] = {
    "version": Annotated[Positive, _takes(f"the version of this file's format, which is {VERSION}")],
    "title": Text,
    "players": Players,
    "turn_limit": Positive,
    "languages": Languages,
    "allow_folders": Texts,
    "kit": Text,
    **TABLES,
    "words": _each(_each(Text)),
    "phrases": _each(Text),
    "patches": _each(_Patch),
    "rulings": _each(_Ruling),
    "options": _each(Option),
    "modes": _each(_Mode),
    "goals": _each(Goal),
}
_Game = _table(**GAME)
_CHECKER: TypeAdapter[Any] = TypeAdapter(_Game)


def first_fault(settings: Mapping[str, Any]) -> ErrorDetails | None:
    """With `cards` as one table."""
    try:
        _CHECKER.validate_python(settings)
    except ValidationError as error:
        return error.errors()[0]
    return None


def keys_of(at: Sequence[str | int]) -> list[str]:
    """The keys that the table at this place may hold."""
    table = _Game
    for key in at:
        table = get_args(table)[1] if get_args(table) else table.__annotations__[key]
    return list(table.__annotations__)
