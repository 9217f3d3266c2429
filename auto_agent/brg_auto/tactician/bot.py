"""Tactician: takes Veteran's advice, and searches for better moves against the likely replies."""

from msgspec.structs import replace

from battlerange import Bot, Briefing, Commander, Fired, Orders, Phase, Sim, View

from .dossier import Dossier
from .exchange import Exchange
from .reasons import reason_for
from .replies import Replies
from .search import Search

EFFORT = 64  # simulations for each move
CROWD = 12  # with more units than this a simulation is dearer, so it makes fewer
LEAST_EFFORT = 16  # that is worth a search
CAUTION = 0.7  # the harm to the enemy that it will forgo to be spared as much
BOLDNESS = 0.06  # caution lost for each turn without a hit
LEASH = 0.4  # worth lost for each range from where its advisor would go
DUTY = 4.0  # the same where there are objectives, which the search does not weigh


class Tactician(Bot):
    def __init__(self, briefing: Briefing, effort: int = EFFORT) -> None:
        super().__init__(briefing)
        self.effort = 0 if briefing.gauntlet else effort  # no stand-in plays like drones
        self.advisor = Commander(briefing)  # which is Veteran where there are no objectives
        self.dossier = Dossier(self)
        self.replies = Replies(self)
        self.last_hit = 0  # the turn

    def decide(self, view: View) -> Orders:
        self.mind_gates(view)
        advice = self.advisor.decide(view)
        self.observe(view)
        guesses = self.dossier.guesses(view)
        enemies = sum(guess is not None for guess in guesses.values())
        crowd = max(CROWD, len(view.units) + len(view.allies) + enemies)
        effort = self.effort * CROWD**2 // crowd**2
        if not enemies or effort < LEAST_EFFORT:
            return advice
        sim = Sim.from_view(self.briefing, view, guesses=guesses, dice=view.turn)
        self.dossier.keep(sim)
        if view.phase is Phase.FIRE:
            self.replies.show_fire(sim)
            return advice
        return self.improve(advice, view, sim, effort)

    def observe(self, view: View) -> None:
        if view.phase is Phase.FIRE:
            self.dossier.note_moves(view, self.replies.expected())
            self.replies.learn(view)
        self.dossier.note_shots(view)
        hits = [event for event in view.events if isinstance(event, Fired) and event.damage]
        if any(hit.target and not hit.target.isdigit() for hit in hits):
            self.last_hit = view.turn

    def improve(self, advice: Orders, view: View, sim: Sim, effort: int) -> Orders:
        replies = self.replies.foresee(sim)
        expected = {id: units[0] for id, units in self.replies.expected().items()}
        places = [unit.at for unit in expected.values() if not unit.run]
        if not places or not any(unit.is_tank for unit in view.units):
            return advice
        caution = CAUTION / (1 + BOLDNESS * (view.turn - self.last_hit))
        leash = DUTY if view.board else LEASH
        search = Search(self, view, sim, replies, Exchange(self, sim, caution), leash)
        chosen = search.run(advice, places, effort)
        orders = {order.unit: order for order in advice.units}
        for unit in view.units:
            if trial := chosen.get(unit.id):
                advised = search.advised[unit.id]
                why = reason_for(unit, trial, advised, view, expected)
                orders[unit.id] = replace(
                    advised.order, legs=trial.order.legs, tactic=trial.order.tactic, reason=why
                )
        return replace(advice, units=tuple(orders.values()))
