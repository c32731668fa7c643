"""The benchmark's deck in ReportLab alone, with the fast settings: a floor to measure against."""

import csv
from pathlib import Path

from reportlab import rl_config
from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

rl_config.useA85 = 0
canvas = Canvas("rival/reportlab.pdf", A4)
deck = []
for number, row in enumerate(csv.DictReader(Path("cards.csv").read_text("utf-8").splitlines())):
    canvas.beginForm(f"card{number}")
    canvas.setFillColor("teal")
    canvas.rect(0, 0, 63.5 * mm, 88.9 * mm, stroke=0, fill=1)
    canvas.setFillColor("white")
    canvas.roundRect(3 * mm, 3 * mm, 57.5 * mm, 82.9 * mm, 3 * mm, stroke=0, fill=1)
    canvas.setFillColor("black")
    canvas.setFont("Helvetica", 13)
    canvas.drawString(6 * mm, 79 * mm, row["name"])
    canvas.drawRightString(57.5 * mm, 79 * mm, row["cost"])
    canvas.drawImage(row["art"], 6 * mm, 37.9 * mm, 51.5 * mm, 36 * mm)
    canvas.setFont("Helvetica", 9)
    for line, words in enumerate(simpleSplit(row["text"], "Helvetica", 9, 51.5 * mm)):
        canvas.drawString(6 * mm, 31 * mm - 11 * line, words)
    canvas.endForm()
    deck += [f"card{number}"] * int(row["count"])

for position, form in enumerate(deck):
    down, across = divmod(position % 9, 3)
    canvas.saveState()
    canvas.translate((9.75 + 63.5 * across) * mm, (192.95 - 88.9 * down) * mm)
    canvas.doForm(form)
    canvas.restoreState()
    if position % 9 == 8:
        canvas.showPage()
canvas.save()
