"""The benchmark's deck in protograf. JOB is `pdf`, `png` (a file for each card) or `png-designs`."""

import os

from protograf import Card, Create, Data, Deck, Save, T, image, rectangle, text

job = os.environ["JOB"]  # protograf takes the command line for itself
Create(filename="protograf.pdf", margin=0.9)
Data(filename="cards.csv")
copies = {} if job == "png-designs" else {"copy": "count"}
Deck(card_size="poker", grid_marks=True, **copies)
Card(
    "all",
    rectangle(x=0, y=0, width=6.35, height=8.89, fill="teal", stroke=None),
    rectangle(x=0.3, y=0.3, width=5.75, height=8.29, rounding=0.3, fill="white", stroke=None),
    text(text=T("{{ name }}"), x=0.6, y=0.5, width=4.4, height=0.9, font_size=13, wrap=True, align="left"),
    text(text=T("{{ cost }}"), x=5.4, y=1, font_size=13),
    image(T("{{ art }}"), x=0.6, y=1.5, width=5.15, height=3.6),
    text(text=T("{{ text }}"), x=0.6, y=5.4, width=5.15, height=2.8, font_size=9, wrap=True, align="left"),
)
Save(cards=job != "pdf", dpi=300, directory="rival")
