"""The page's menus: language, mode, players, bots and effort."""

from contextlib import suppress

from designkit.bots.effort import DECISIONS
from designkit.errors import DesignError
from designkit.project import Mode, Project, pick_mode, pick_players
from designkit.simulation.rules.loading import own_bots
from designkit.web.preview.state import MenuState

BOTS = ("learner", "random", "search")


class Menus:
    """A choice is remembered while a broken or half-saved file does not offer it."""

    mode: Mode

    def __init__(self) -> None:
        self.wanted: dict[str, str] = {}
        self.state: dict[str, MenuState] = {}
        self._own_bots: list[str] = []

    def follow(self, project: Project) -> None:
        with suppress(DesignError):  # the playtest reports what is wrong with rules.py
            self._own_bots = own_bots(project) if project.has_rules else []
        self._offer("bots", [*BOTS, *self._own_bots], BOTS[0])
        self._offer("effort", list(DECISIONS), "quick")
        self._offer("mode", [mode.name for mode in project.modes], project.modes[0].name)
        self.mode = pick_mode(project, self.chosen("mode"))
        fewest, most = self.mode.players
        self._offer("players", list(map(str, range(fewest, most + 1))), str(pick_players(self.mode)))
        lang = project.printing.get("lang", project.languages[0])
        self._offer("lang", [*project.languages, lang], lang)

    def chosen(self, menu: str) -> str:
        return self.state[menu]["chosen"]

    @property
    def players(self) -> int:
        return int(self.chosen("players"))

    def _offer(self, menu: str, offered: list[str], default: str) -> None:
        wanted = self.wanted.get(menu, default)
        chosen = wanted if wanted in offered else default
        self.state = self.state | {menu: {"offered": list(dict.fromkeys(offered)), "chosen": chosen}}
