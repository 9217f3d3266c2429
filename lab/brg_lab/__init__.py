"""Headless play: the same engine and the same bots, in one process."""
