import operator
import sys
import zlib
from pathlib import Path

import pytest

from designkit.child_process import TooLarge, TooSlow, run_limited

LIMITS = {"seconds": 60, "memory": 500_000_000}


def test_the_result_and_the_error_come_back_and_the_working_folder_is_not_imported():
    Path("contextlib.py").write_text("raise SystemExit(9)")
    assert run_limited(zlib.decompress, zlib.compress(b"\r\n\xff"), **LIMITS) == b"\r\n\xff"
    with pytest.raises(ValueError, match="decompressing"):
        run_limited(zlib.decompress, b"junk", **LIMITS)


def test_the_limit_of_time():
    with pytest.raises(TooSlow):
        run_limited(zlib.compress, b"", **LIMITS | {"seconds": 0.001})


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not limit memory")
def test_the_limit_of_memory():
    with pytest.raises(TooLarge):
        run_limited(operator.mul, b"x", 600_000_000, **LIMITS)
