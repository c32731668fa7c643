"""The shapes of what the commands return and `--json` prints."""

from typing import Any, Literal, NotRequired, TypedDict

Interval = list[float]  # the low and the high end, at 95% confidence
CellValue = int | float | str | None


class Messages(TypedDict):
    files: list[str]
    notes: list[str]
    warnings: list[str]


class NewResult(Messages):
    game: str
    title: str


class KitOptionFacts(TypedDict):
    name: str
    default: int | bool | str
    help: str


class KitColumnFacts(TypedDict):
    name: str
    needed: bool
    help: str


class KitFacts(TypedDict):
    name: str
    summary: str
    players: list[int]
    options: list[KitOptionFacts]
    columns: list[KitColumnFacts]
    phrases: list[str]
    keywords: list[str]
    triggers: list[str]
    examples: list[str]


class KitsResult(TypedDict):
    kits: list[KitFacts]


class LookFacts(TypedDict):
    name: str
    about: str


class ColumnRole(TypedDict):
    list: str
    column: str
    role: str
    why: str


class LooksResult(Messages):
    looks: list[LookFacts]
    look: str | None  # the game's
    columns: list[ColumnRole]


class UnplayedText(TypedDict):
    name: str
    text: str


class GuessedColumns(TypedDict):
    id: str
    name_column: str | None
    count_column: str | None


class CardRow(TypedDict):
    name: str
    list: str
    row: int


class ListedCard(CardRow):
    count: int
    fields: dict[str, str]


class CardGroup(TypedDict):
    value: CellValue
    designs: int
    cards: int


class CardsResult(TypedDict):
    title: str
    designs: int
    total: int
    components: NotRequired[dict[str, int]]
    lists: list[GuessedColumns]
    cards: list[ListedCard]
    notes: list[str]
    warnings: list[str]
    by: NotRequired[str]
    groups: NotRequired[list[CardGroup]]


class BeforeAndAfter(TypedDict):
    before: int
    after: int


class ChangedCount(CardRow, BeforeAndAfter):
    pass


class CountResult(TypedDict):
    changes: list[ChangedCount]
    total: BeforeAndAfter
    written: list[str]
    warnings: list[str]
    files: NotRequired[list[str]]
    notes: NotRequired[list[str]]


class DrawChance(TypedDict):
    draw: int
    probability: float


class HandCondition(TypedDict):
    selector: str
    cards: int
    fewest: int
    most: int | None


class OddsResult(TypedDict):
    draw: NotRequired[int]
    probability: NotRequired[float]
    table: NotRequired[list[DrawChance]]
    deck: int
    conditions: list[HandCondition]
    warnings: list[str]


class NamedCount(TypedDict):
    name: str
    count: int


class PieceCounts(TypedDict):
    cards: int
    components: NotRequired[dict[str, int]]  # the other kinds, if there are any


class PrintResult(Messages, PieceCounts):
    sheets: int
    pages: int
    layout: str
    flip: str
    revision: str
    version: str | None  # the kept version that was printed
    take_out: NotRequired[list[NamedCount]]
    put_in: NotRequired[list[NamedCount]]
    swaps: NotRequired[list[str]]  # those two as lines to read


class BoxResult(Messages, PieceCounts):
    width: float  # from fold to fold, in mm
    height: float
    depth: float
    thickness: float  # of the deck
    sheets: int


class ExportResult(Messages, PieceCounts):
    folder: str


class CheckProblem(TypedDict):
    kind: str
    text: str
    card: str | None
    row: int | None
    lang: str | None


class CheckResult(Messages):
    designs: int
    languages: list[str]
    problems: list[CheckProblem]


class RulebookResult(Messages):
    pages: int
    sheets: int
    booklet: bool
    lang: str


class GameEnding(TypedDict):
    turns: int
    ending: str | None
    winners: list[int]
    scores: list[float | None]


class AuditedDeed(TypedDict):
    what: str
    share: float


class AuditedCard(TypedDict):
    name: str
    text: str
    plays: int
    did: list[AuditedDeed]
    doubts: list[str]
    notes: list[str]
    offered: list[str]
    read_back: list[str]
    example: list[str]


class AuditProblem(TypedDict):
    kind: str
    subject: str
    text: str


class AuditResult(TypedDict):
    games: int
    players: int
    cards: list[AuditedCard]
    problems: list[AuditProblem]
    error: str | None  # why the rules failed, or never ended
    warnings: list[str]
    files: list[str]


class ReplayFailure(TypedDict, total=False):
    error: str
    notes: list[str]


class ReplayResult(GameEnding, ReplayFailure):
    game: int
    story: list[str]


class PlayResult(GameEnding):
    seed: int


class TurnFigures(TypedDict):
    mean: float
    interval: Interval
    median: int
    p10: int
    p90: int
    limit: int
    histogram: list[list[float]]


class DecisionFigures(TypedDict):
    per_game: float
    options: float | None
    forced: float


class WinFigures(TypedDict):
    win_rate: float
    interval: Interval


class SeatFigures(WinFigures):
    seat: int
    score: float | None
    score_interval: Interval | None


class SkillFigures(WinFigures):
    random: float
    games: int


class LevelFigures(WinFigures):
    mode: str | None
    bot: str
    games: int
    score: float | None


class ModeStepFigures(TypedDict):
    easier: str
    harder: str  # by its name
    bot: str
    verdict: str  # harder, easier, same or unclear


class LastCardFigures(TypedDict):
    name: str
    share: float  # of these losses, in whose last turn it came up
    usual: float  # of all turns


class LossFigures(TypedDict):
    ending: str
    share: float
    turns: list[list[int]]  # pairs of a last turn and a number of games
    last_cards: list[LastCardFigures]
    game: int


class MarginFigures(TypedDict):
    name: str
    ending: str
    edge: float  # the best value in such a loss
    close_wins: float | None
    won: list[list[float]]  # pairs of a final value and a number of games
    lost: list[list[float]]


class SwingFigures(TypedDict):
    name: str
    swing: float
    interval: Interval
    clear: bool


class CooperationFigures(TypedDict):
    levels: list[LevelFigures]
    modes: list[ModeStepFigures]
    games: int  # that the rest is from
    losses: list[LossFigures]
    margins: list[MarginFigures]
    measure: str  # what the cards' swings are in: "wins", or a number at the end of the game
    cards: list[SwingFigures]


class LeadFigures(TypedDict):
    changes: float
    half_time_leader_wins: float | None
    interval: Interval | None
    games: int


class CardFigures(CardRow):
    count: int
    picks: dict[str, float]
    impact: float | None
    interval: Interval | None
    by: Literal["choice", "draw"] | None
    clear: bool
    fair_cost: float | None
    off_curve: bool


class MetricFigures(TypedDict):
    value: float
    interval: Interval


class GoalFigures(TypedDict):
    metric: str
    goal: str
    value: float | None
    interval: Interval | None
    verdict: Literal["met", "missed", "unclear"]


class ExampleGame(TypedDict):
    game: int
    turns: int


class FindingText(TypedDict):
    kind: str
    subject: str | int | None
    text: str
    advice: str
    leads: bool
    size: float | None
    interval: Interval | None
    games: list[int]
    turn: int | None  # at which the first of them shows it
    changes: list[str]  # that were tried, and helped
    bots: str | None
    replay: str | None
    compare: str | None


class TrustText(TypedDict):
    verdict: Literal["settled", "learning", "beaten"]
    text: str


class QuestionOption(TypedDict):
    question: str
    option: str


class ChoiceFigures(QuestionOption):
    rate: float


class QuestionFigures(TypedDict):
    question: str
    worth: float
    interval: Interval


class DecidedFigures(TypedDict):
    after: float | None
    favourite_wins: list[float]


class LineRange(TypedDict):
    file: str
    first: int
    last: int


class UnreachedParts(TypedDict):
    cards: list[str]
    endings: list[str]
    options: list[QuestionOption]
    settings: list[str]
    lines: list[LineRange]


class PeopleTable(TypedDict):
    players: int
    games: int
    turns: float
    minutes: float
    win_rate: float  # of a seat that a person played


class PeopleQuestion(TypedDict):
    question: str
    decisions: int
    seconds: float  # the median


class PeoplePick(TypedDict):
    question: str
    option: str
    offers: int
    picks: int
    bots: float | None  # their pick rate


class PeopleComment(TypedDict):
    name: str
    card: str | None
    text: str


class PeopleFigures(TypedDict):
    games: int
    other_versions: int  # of those games, how many had other cards, options or rules
    tables: list[PeopleTable]  # by the number of players
    questions: list[PeopleQuestion]
    picks: list[PeoplePick]
    fun: list[int]
    length: dict[str, int]
    comments: list[PeopleComment]


class PlayedGames(TypedDict):
    games: int
    players: list[int]
    minutes: float | None  # the median
    timed_players: list[int]  # those of `players` with which a game was timed
    fun: float | None  # the mean of the ratings
    ratings: int
    first_seat_wins: float
    known_winners: int  # the games whose winner is given as a seat
    named_winners: list[str]  # the other results, which were taken for names
    known_winner_players: list[int]  # those of `players` with which such a game was played
    together: bool  # the players are said to have won or lost as one
    comments: list[str]


class PlayedVersion(TypedDict):
    version: str
    mode: str
    kept: bool  # False for a name in results.csv that no version has
    paper: PlayedGames | None
    table: PlayedGames | None
    bots: dict[str, MetricFigures] | None


class ChangedCell(TypedDict):
    name: str
    column: str
    before: str | int  # a count is a number, and 0 where the card is new or gone
    after: str | int
    which: NotRequired[str]  # its row, where several have that name


class ChangedOption(TypedDict):
    name: str
    mode: str | None  # None if it changed alike in all
    before: Any
    after: Any


class ChangedRuling(TypedDict):
    name: str
    question: str
    before: str | None
    after: str | None


class GameChanges(TypedDict):
    changes: list[ChangedCell]
    options: list[ChangedOption]
    rulings: list[ChangedRuling]
    other_settings: list[str]
    other_files: list[str]


class KeptVersion(TypedDict):
    name: str
    kept: str  # when, as in ISO 8601
    note: str
    same_as: str | None  # the version with the same files, under which its games count
    revisions: list[str]


class VersionResult(Messages):
    kept: str | None
    current: str | None  # the version that the working files are
    versions: list[KeptVersion]
    played: list[PlayedVersion]
    since: NotRequired[str]
    changes: NotRequired[list[ChangedCell]]
    options: NotRequired[list[ChangedOption]]
    rulings: NotRequired[list[ChangedRuling]]
    other_settings: NotRequired[list[str]]
    other_files: NotRequired[list[str]]
    take_out: NotRequired[list[NamedCount]]
    put_in: NotRequired[list[NamedCount]]
    swaps: NotRequired[list[str]]  # those two as lines to read


class PlaytestResult(TypedDict, total=False):
    """One playtest. With a range of players it holds only `results`, `warnings` and `files`."""

    unplayed: list[UnplayedText]
    game: str
    mode: str | None
    games: int
    players: int
    win_rate: float
    cooperative: bool
    cooperation: CooperationFigures | None
    ties: float
    turns: TurnFigures
    decisions: DecisionFigures
    endings: dict[str, float]
    tracked: dict[str, float]
    seats: list[SeatFigures]
    sides: dict[str, WinFigures]
    bots: dict[str, WinFigures]
    leads: LeadFigures | None
    skill: dict[str, SkillFigures] | None
    cards: list[CardFigures]
    metrics: dict[str, MetricFigures]
    goals: list[GoalFigures]
    examples: dict[str, ExampleGame | None]
    findings: list[FindingText]
    trust: TrustText | None
    choices: list[ChoiceFigures]
    questions: list[QuestionFigures]
    decided: DecidedFigures | None
    unreached: UnreachedParts
    left_out: list[str]
    people: PeopleFigures | None
    played: list[PlayedVersion]  # on paper and at the table
    seed: int
    interrupted: bool
    replay: str
    results: list["PlaytestResult"]
    warnings: list[str]
    files: list[str]


class ChangeFigures(TypedDict):
    metric: str
    change: float
    interval: Interval
    clear: bool


class VariantFigures(TypedDict):
    label: str
    result: PlaytestResult
    changes: list[ChangeFigures]
    differences: NotRequired[GameChanges]  # for another version of the same game


class ChoiceEffect(TypedDict):
    label: str  # of its variant
    value: bool | int | float | str
    verdict: Literal["changes", "unclear", "little", "none"]
    text: str


class RulingEffect(TypedDict):
    name: str
    question: str
    in_force: bool | int | float | str
    verdict: Literal["changes", "unclear", "little", "none"]
    choices: list[ChoiceEffect]


class CompareResult(TypedDict):
    rulings: NotRequired[list[RulingEffect]]  # with --rulings; the largest effect first
    variants: list[VariantFigures]
    best: str
    advice: str
    warnings: list[str]
    files: list[str]


class TuneResult(TypedDict):
    met: bool
    counts: dict[str, int]
    options: dict[str, Any]  # whatever game.toml or a cell may hold
    changes: list[str]
    result: PlaytestResult
    tried: int
    unplayable: list[str]
    proposed: list[str]  # the ranges, where none were given
    off_curve: list[str]  # cards that the change puts there, for which it is not `met`
    written: list[str]
    notes: list[str]
    warnings: list[str]


class BuiltEdition(PieceCounts):
    lang: str
    sheets: int
    rulebook_pages: int


class BuiltGame(TypedDict):
    name: str
    title: str
    folder: str
    editions: list[BuiltEdition]
    playtests: list[PlaytestResult]


class BuildResult(Messages):
    games: list[BuiltGame]
