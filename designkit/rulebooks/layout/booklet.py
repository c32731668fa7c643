"""The order of pages for a booklet that is folded and stapled through the spine."""


def padding(pages: int) -> int:
    """How many more pages fill the last sheet."""
    return -pages % 4


def saddle_stitch(pages: int, binds_right: bool = False) -> list[tuple[int, int]]:
    """The left and right page, from 1, on each side of each sheet. `pages` is a multiple of 4."""
    sides = []
    for sheet in range(pages // 4):
        sides += [(pages - 2 * sheet, 2 * sheet + 1), (2 * sheet + 2, pages - 2 * sheet - 1)]
    return [(right, left) for left, right in sides] if binds_right else sides
