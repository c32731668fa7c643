"""Writing sheets to print."""

from pathlib import Path

from designkit.printing.sheets.document import Printout
from designkit.project import Project, write_output, write_outputs


def write_sheets(project: Project, path: Path, out: Printout) -> list[str]:
    """The PDF, and beside it any files for a cutter, in place of those of the last such PDF."""
    if not out.cuts:
        return [str(write_output(project, path, out.write))]
    files = write_outputs(
        project,
        path.parent,
        [(path.name, out.write), *out.cut_files(path.stem)],
        export=f"cuts of {path.stem}",
    )
    return list(map(str, files))
