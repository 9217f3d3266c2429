"""The text around the map."""
