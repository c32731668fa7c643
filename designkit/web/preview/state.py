"""What the page shows, as named parts that it asks for again only when they change."""

from typing import TypedDict

from designkit.web.error_state import ErrorState
from designkit.web.polling import Feed
from designkit.web.rulebook_pages import RulebookState

MOST_TABS = 16


class MenuState(TypedDict):
    offered: list[str]
    chosen: str


class GameState(TypedDict):
    title: str
    notes: list[str]
    count_columns: list[str | None]
    menus: dict[str, MenuState]
    other_sheets: dict[str, list[str]]  # those that were left out, by a list of their workbook


class CardRowState(TypedDict):
    id: str
    seen: str  # comes back with a click, to show that the page had these cells
    name: str
    row: int
    list_id: str
    kind: str
    count: int
    cells: list[tuple[str, str]]


class ChangeState(TypedDict):
    id: str
    label: str
    saved: str
    wanted: str


class OptionState(TypedDict):
    id: str
    name: str
    value: str
    help: str
    choices: list[str]


class CandidateState(TypedDict):
    id: str
    label: str


class HeldState(TypedDict):
    """The held edits that have one reason."""

    text: str
    ids: list[str]
    lines: list[str]
    restorable: bool
    candidates: list[list[CandidateState]]  # for each edit, if it is not known which card it is for


class DraftState(TypedDict):
    changes: list[ChangeState]
    options: list[OptionState]
    held: list[HeldState]
    notes: list[str]
    can_undo: bool
    saved: str  # what the last Save wrote, until anything changes
    refusal: ErrorState | None  # why it wrote nothing


class ProblemState(TypedDict):
    kind: str
    text: str
    serious: bool


class FaceState(TypedDict):
    key: str
    size: tuple[float, float]
    shape: str
    safe: float
    boxes: list[tuple[str, float, float, float, float, bool]]  # tag, x, y, width, height, overflows
    problems: list[ProblemState]


class SidesState(TypedDict):
    """A card that cannot be drawn has a `failure`, and keeps its last good faces."""

    front: FaceState | None
    back: FaceState | None
    failure: ErrorState | None
    read_back: list[str]  # what its text is played as


class MeasureState(TypedDict):
    value: float
    interval: tuple[float, float]


class MetricState(TypedDict):
    name: str
    now: MeasureState | None
    saved: MeasureState | None
    clear: bool  # the two intervals do not overlap


class ImpactState(MeasureState):
    clear: bool


class FindingState(TypedDict):
    text: str
    advice: str
    game: int | None  # of the playtest, that shows it
    turn: int | None  # at which it does
    bots: str | None  # that played it, if not the playtest's
    change: dict[str, str] | None  # that was seen to help, as the action "adopt" takes it
    tool: str
    mode: str | None  # that it is about, if not the playtest's


class GoalState(TypedDict):
    title: str
    verdict: str
    outcome: str


class CooperationState(TypedDict):
    title: str
    levels: list[list[str]]  # a table, whose first row is its heading
    modes: list[str]
    sections: list[tuple[str, list[str]]]


class FiguresState(TypedDict):
    games: int
    verdict: str  # once every check has run, and none has found anything
    all_clear: bool  # there were enough games to tell
    metrics: dict[str, MeasureState]
    wins: dict[str, list[tuple[str, MeasureState]]]  # by "seat" and "side"; none where all win together
    cooperation: CooperationState | None
    impacts: list[ImpactState | None]  # one for each design
    findings: list[FindingState]  # those that lead
    trust: str  # the verdict on the bots, if there is one
    trust_text: str
    goals: list[GoalState]


class PlaytestErrorState(ErrorState):
    whose: str


class PlaytestState(TypedDict):
    now: FiguresState | None  # of the draft, if there is one
    card_ids: list[str]  # in the order of its impacts
    table: list[MetricState]
    compared: bool
    stale: bool  # `now` is from before the last change
    stage: str | None
    early: str  # while the games are not all played
    share: float
    errors: list[PlaytestErrorState]


class TuningState(TypedDict):
    stage: str | None
    lines: list[str]  # of the answer; those that are indented belong to the line before
    has_change: bool  # that meets the goals
    error: ErrorState | None


class DownloadState(TypedDict):
    key: str
    name: str
    messages: list[str]


class PageState(TypedDict, total=False):
    game: GameState
    cards: list[CardRowState]
    draft: DraftState
    sides: dict[str, SidesState]  # sent one card at a time, as "sides:ID"
    drawing: int  # cards that wait to be drawn
    sheets: int | None
    warnings: list[str]
    error: ErrorState | None
    playtest: PlaytestState | None
    tuning: TuningState | None
    rulebook: RulebookState
    saves: int  # rises when a file of the game changes


class StateStore:
    def __init__(self) -> None:
        self._parts: dict[str, tuple[int, object]] = {}
        self.feed = Feed(MOST_TABS)

    def post(self, state: PageState) -> None:
        parts = {name: part for name, part in state.items() if name != "sides"}
        parts |= {f"sides:{card}": sides for card, sides in state.get("sides", {}).items()}
        with self.feed.lock:
            news = {name: part for name, part in parts.items() if self._parts.get(name, (0, None))[1] != part}
            if news:
                number = self.feed.advance()
                self._parts |= {name: (number, part) for name, part in news.items()}

    def since(self, after: str, seconds: float) -> tuple[str, dict[str, object]]:
        """The latest version and the parts that are newer than `after`, waiting if there are none."""
        with self.feed.lock:
            known = self.feed.wait(after, seconds)
            return self.feed.version, {name: part for name, (at, part) in self._parts.items() if at > known}
