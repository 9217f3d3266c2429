"""The part of the state that modes keep: their places, their scores, and who is off the field."""

from brg_engine.geometry import Point
from brg_engine.types.board import Goal, Site
from brg_engine.types.gauntlet import Record
from brg_engine.types.units import Unit


class Stakes:
    """Sites are known by their index, and units by their key."""

    def __init__(self) -> None:
        self.field_closes = False
        self.last_turn = 0  # 0 in a mode that has no board
        self.scores: dict[int, int] = {}
        self.target = 0
        self.sites: list[Site] = []
        self.origins: list[Site] = []  # as they began
        self.stages: dict[int, int] = {}  # spawn points that work during one objective only
        self.takers: dict[int, tuple[int, int]] = {}  # a team, and its turns alone there
        self.hauled: dict[int, int] = {}  # how far a statue is toward its next cell
        self.crates: set[int] = set()  # the sites that have one
        self.believed: dict[int, dict[int, Site]] = {}  # by team: crates and statues as last seen
        self.rallies: dict[int, dict[int, Point]] = {}  # by team, the latest last
        self.pings: dict[int, list[tuple[int, Point]]] = {}  # by team, with the turn of each
        self.returning: dict[int, tuple[int, Point]] = {}  # the turn, and where it fell
        self.posts: dict[int, int] = {}  # the site of each carrier and of each of the map's turrets
        self.riders: dict[int, tuple[int, Unit]] = {}  # the site of its ferry or rocket
        self.ferried: set[tuple[int, bool]] = set()  # a ferry that has loaded (False) or unloaded
        self.objective = 0
        self.goals: list[Goal] = []
        self.lives = 0
        self.wave = 0
        self.waves: list[Record] = []

    def summary(self) -> object:
        """What a state's hash covers."""
        if not self.last_turn:
            return 0
        places = (self.sites, self.takers, self.hauled, sorted(self.crates), self.rallies)
        units = (self.returning, [(key, rider[0]) for key, rider in self.riders.items()])
        waves = [(w.drones, w.harm, w.survival, w.damage, w.kills, w.shot_down) for w in self.waves]
        return self.scores, self.objective, places, units, self.lives, waves
