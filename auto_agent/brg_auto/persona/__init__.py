"""Bots with personalities, after Black Eagle's "Simulated Artificial Intelligence" (1993)."""
