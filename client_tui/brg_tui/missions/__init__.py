"""Missions: short puzzles with fixed dice, a par and three medals."""
