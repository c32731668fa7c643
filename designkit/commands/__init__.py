"""One function for each command. Each returns what `--json` prints, and reports progress by callback."""

from collections.abc import Callable
from typing import Any

Result = dict[str, Any]
Progress = Callable[[str, int, int], None]  # what is being done, how much is done, and of how much
