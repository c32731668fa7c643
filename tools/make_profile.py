"""Build the CMYK profile that `export --to dtc` converts colours with, and that CMYK pictures default to.

It needs ArgyllCMS and the published measurements of a SWOP press. On Debian or Ubuntu:

    apt-get install argyll icc-profiles-free
    python tools/make_profile.py
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

PROFILE = Path(__file__).parent.parent / "designkit" / "graphics" / "swop240.icc"
INK_LIMIT = 240  # percent
# The measurements' terms allow a profile to be distributed if it names them as its source.
NOTICE = "Made for designkit from the characterization data of ANSI/CGATS/SWOP TR 003-2007"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("/usr/share/color/icc/TR003.ti3"))
    parser.add_argument("--output", type=Path, default=PROFILE)
    arguments = parser.parse_args()
    if not shutil.which("colprof") or not arguments.data.is_file():
        parser.error(f"this needs ArgyllCMS's colprof, and the measurements in {arguments.data}")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(arguments.data, Path(folder, "press.ti3"))
        name = f"SWOP grade 3, at most {INK_LIMIT}% ink"
        # Medium quality; black replaces the other inks in step with darkness.
        flags = ["-qm", f"-l{INK_LIMIT}", "-kr", "-D", name, "-C", NOTICE, "-O", "press.icc"]
        subprocess.run(["colprof", *flags, "press"], cwd=folder, check=True)
        shutil.copy(Path(folder, "press.icc"), arguments.output)


if __name__ == "__main__":
    main()
