"""Holds its battle range, and gangs up on whoever is most hurt.

Try it: brg match examples/hunter.py easy --units 3 --games 100
"""

from battlerange import RANGE, Bot, Contact, Order, Unit, View, advance, bearing, distance


class Hunter(Bot):
    def plan_motion(self, unit: Unit, view: View) -> Order:
        enemies = self.enemies(unit, view)
        if not enemies:
            return Order(unit.id, legs=self.legs_to(unit, self.middle), reason="searching")
        enemy = enemies[0]
        battle_range = self.rules.weapons[unit.design.weapons[0]].battle_range * RANGE
        goal = enemy.at
        if self.can_see(unit.at, enemy.at):  # circle it: a moving unit is harder to hit
            goal = advance(enemy.at, bearing(enemy.at, unit.at) + 30, battle_range)
        # Look a little past it, to one side and then the other, to spread hits over the armor.
        aside = bearing(unit.at, enemy.at) + (50, 0, -50)[view.turn % 3]
        legs = self.legs_to(unit, goal, face=advance(unit.at, aside, 99 * RANGE))
        return Order(unit.id, legs=legs, reason=f"hunting {enemy.id}")

    def plan_fire(self, unit: Unit, view: View) -> Order:
        return Order(unit.id, shots=self.shots_at(unit, self.enemies(unit, view)))

    def enemies(self, unit: Unit, view: View) -> list[Contact]:
        """Those in the team's sight: the most hurt first, and then the nearest."""
        in_sight = [contact for contact in view.contacts if contact.age == 0]
        return sorted(in_sight, key=lambda enemy: (-enemy.dealt, distance(unit.at, enemy.at)))
