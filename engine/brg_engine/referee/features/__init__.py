"""What the objective modes share. Each feature keeps its own state beside its own stages."""
