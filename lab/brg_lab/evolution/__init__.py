"""`brg evolve`: NSGA-II over a bot's numbers, on damage done and damage avoided."""
