"""From what a terminal sends to the keys that the player meant."""
