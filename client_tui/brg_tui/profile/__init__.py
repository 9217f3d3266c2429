"""What the client keeps for the player between runs. Nothing here draws."""
