"""What every target is given, and how it is run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from importlib import import_module
from pathlib import Path

from designkit.errors import UsageError, suggest
from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import Face, Page
from designkit.options import Progress, flag_name
from designkit.printing.deck import Copy, composed_face, plain_ground
from designkit.printing.exports import TARGETS
from designkit.printing.settings import PrintSettings
from designkit.printing.sheets.grid import Size
from designkit.project import Project, write_outputs

File = tuple[str, bytes]  # its path from the export's folder, with forward slashes, and its content


@dataclass(frozen=True)
class ExportOptions:
    """The flags that only some targets take."""

    order: bool = False
    profile: str | Path | None = None
    base_url: str | None = None
    piles: str | None = None
    deal: int | None = None


@dataclass(frozen=True)
class ExportJob:
    project: Project
    settings: PrintSettings
    options: ExportOptions
    renderer: CardRenderer
    deck: Sequence[Copy]  # the whole game
    chosen: Sequence[Copy]  # what --only leaves of it
    folder: Path
    booklet: Callable[[Size], Sequence[Page]]  # the rulebook's pages at this size, in reading order
    progress: Progress | None = None
    notes: list[str] = field(default_factory=list)  # a target adds to these three
    warnings: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # the ids of lists that it has no place for

    @property
    def partial(self) -> bool:
        return len(self.chosen) < len(self.deck)

    def plain_back(self, front: Face) -> Face:
        """For a card that must have a back and has none. It tells nothing of the front."""
        ground = plain_ground(front.width, front.height, self.renderer.theme.accent)
        return composed_face(front.width, front.height, [ground], front.shape)

    def report(self, step: str, done: int, total: int) -> None:
        if self.progress:
            self.progress(step, done, total)


def check_target(name: str, options: ExportOptions) -> None:
    if name not in TARGETS:
        raise UsageError(f"There is no export called '{name}'.", "--to", suggest(name, TARGETS))
    for option in fields(options):
        if getattr(options, option.name) is not option.default and option.name not in TARGETS[name].options:
            takers = " or ".join(other for other, target in TARGETS.items() if option.name in target.options)
            flag = flag_name(option.name)
            raise UsageError(f"--to {name} has no use for this.", flag, f"Use it with --to {takers}.")


def run_export(name: str, job: ExportJob) -> list[Path]:
    target = TARGETS[name]
    files = import_module(f"designkit.printing.exports.{target.module}").files(job)
    return write_outputs(
        job.project,
        job.folder,
        files,
        export=target.family or name,
        partial=job.partial,
        sources=job.renderer.files,
    )
