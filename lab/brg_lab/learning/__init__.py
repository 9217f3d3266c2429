"""The game as arrays and numbered actions, for reinforcement learning."""
