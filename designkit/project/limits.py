"""Limits on input: far above what a game needs, and low enough to refuse a file quickly."""

MEGABYTE = 1_000_000

TEXT_BYTES = 20 * MEGABYTE
SETTINGS_BYTES = MEGABYTE
RECORD_BYTES = 50 * MEGABYTE
OUTPUT_BYTES = 1000 * MEGABYTE
WORKBOOK_BYTES = 100 * MEGABYTE  # pictures pasted into a workbook make it large
UNPACKED_BYTES = 200 * MEGABYTE
WORKBOOK_MEMORY = 800 * MEGABYTE
WORKBOOK_SECONDS = 15
ROWS = 100_000
BLANK_ROWS = 1_100_000  # a spreadsheet may save every row that it has
COLUMNS = 500
CELLS = 2_000_000
TABLES = 1_000
CARDS = 100_000
SELECTOR_LENGTH = 2_000
SWEEP_VALUES = 1_000
