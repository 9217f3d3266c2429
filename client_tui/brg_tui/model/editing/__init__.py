"""What the map editor knows and does, with no screen."""
