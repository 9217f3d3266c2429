"""The orders that the player is putting together."""
