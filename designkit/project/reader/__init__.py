"""From a CSV file, a workbook or a Google Sheet to card lists."""
