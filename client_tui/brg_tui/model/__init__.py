"""What the player knows and plans. Nothing here draws."""
