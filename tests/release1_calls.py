"""Uses of every command, flag and keyword of release 1."""

from pinning import Call

POND = "lists/pond.txt"
READING = {
    "header": 2, "columns": "A:C", "name_column": "Beast", "count_column": "B", "separator": "pipe",
    "encoding": "cp1250", "decimal": "comma", "keep_rows": "5", "skip_rows": "4", "allow_folder": ["lists"],
    "refresh": True,
}  # fmt: skip
PLAYING = {
    "mode": "storm", "players": 2, "bots": "dearest,random", "train": 8, "seed": 3, "jobs": 1,
    "set": ["hand_size=3"], "count": ["Salt: +1"],
}  # fmt: skip
QUICK = {"games": 40, "jobs": 1}
PRINTED = "cards sheets pages layout flip files"
PLAYED = "games players tracked endings turns.mean files"
CALLS = {
    "cards": Call("cards", ["harbour"], {}, "designs total cards"),
    "cards-by": Call("cards", ["harbour"], {"by": "kind", "only": "value > 1"}, "designs total cards"),
    "cards-bare": Call("cards", [POND], READING, "designs total cards"),
    "cards-sheet": Call("cards", ["cards/harbour/fleet.xls"], {"sheet": "Ships"}, "designs total cards"),
    "odds": Call("odds", ["harbour", "Salt: 1..2", "kind == 'cloth'"], {"draw": 4}, "probability"),
    "odds-range": Call("odds", ["harbour", "Silk"], {"draw": "2..3", "only": "list == 'goods'"}, "table"),
    "count": Call("count", ["harbour", "Salt: 6", "kind == 'cloth': -1"], {}, "changes total written"),
    "count-build": Call("count", [POND, "Pike: +1"], {"build": True, **READING}, "changes"),
    "new": Call("new", ["fresh"], {}, "game title files"),
    "new-from": Call("new", ["pond"], {"from_": POND, **READING}, "game title files"),
    "check": Call("check", ["harbour"], {}, "designs languages problems"),
    "check-small": Call("check", ["harbour"], {"size": "mini", "lang": "es"}, "designs languages"),
    "print": Call("print", ["harbour"], {}, PRINTED),
    "print-es": Call("print", ["harbour"], {"lang": "es", "numbers": False, "ink_saver": False}, PRINTED),
    "print-flags": Call(
        "print",
        ["harbour"],
        {
            "paper": "letter",
            "layout": "manual",
            "flip": "short",
            "offset": "1,-0.5",
            "size": "poker",
            "orientation": "landscape",
            "margin": 8,
            "bleed": 2,
            "gap": 1,
            "marks": "outline",
            "numbers": True,
            "ink_saver": True,
            "only": ["Salt", "Wool"],
            "output": "some.pdf",
        },
        PRINTED,
    ),
    "print-changed": Call("print", ["harbour"], {"changed": True}, "cards take_out put_in"),
    "print-calibrate": Call("print", ["harbour"], {"calibrate": True}, "files"),
    "export": Call("export", ["harbour"], {"to": "png"}, "cards folder files"),
    "export-tgc": Call(
        "export", ["harbour"], {"to": "tgc", "only": ["Silk"], "numbers": False}, "cards folder"
    ),
    "export-mpc": Call(
        "export",
        ["harbour"],
        {
            "to": "mpc",
            "size": "tarot",
            "numbers": True,
            "ink_saver": True,
            "lang": "es",
            "only": ["Silk"],
            "output": "order",
        },
        "cards folder",
    ),
    "export-tts": Call("export", ["harbour"], {"to": "tts", "only": ["Silk", "Salt"]}, "cards folder"),
    "rulebook": Call("rulebook", ["harbour"], {}, "booklet lang files"),
    "rulebook-es": Call(
        "rulebook",
        ["harbour"],
        {"booklet": True, "lang": "es", "paper": "letter", "output": "reglas.pdf"},
        "booklet lang files",
    ),
    "playtest": Call(
        "playtest", ["harbour"], {**PLAYING, "games": 40, "skill": "dearest", "output": "report.html"}, PLAYED
    ),
    "playtest-learner": Call("playtest", ["harbour"], {**QUICK, "train": 8}, PLAYED),
    "playtest-range": Call("playtest", ["harbour"], {**QUICK, "players": "2..3", "bots": "random"}, "files"),
    "replay": Call("replay", ["harbour", 2], {**PLAYING, "train_seed": 5}, "turns ending"),
    "compare": Call(
        "compare",
        ["harbour", "cards/harbour"],
        {**PLAYING, "games": 60, "set": ["hand_size=3..4"], "learners": 3, "output": "variants.html"},
        "files",
    ),
    "tune": Call(
        "tune",
        ["harbour"],
        {
            **PLAYING,
            "games": 40,
            "goal": ["turns=5.5..6.5"],
            "set": ["hand_size=1..4"],
            "count": ["Salt: 4..5"],
            "trials": 8,
            "write": True,
        },
        "met options counts",
    ),
    "build": Call(
        "build",
        ["harbour"],
        {**QUICK, "paper": "a4", "lang": "es", "players": 2, "bots": "random", "seed": 1},
        "files",
    ),
}
