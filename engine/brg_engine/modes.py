"""What each mode asks of a player, and of the table at which it is played."""

from brg_engine.types.setup import Mode

GOALS = {
    Mode.ELIMINATION: "Destroy the other side",
    Mode.GAUNTLET: "Outlast ten waves of drones, which evolve against you",
}
