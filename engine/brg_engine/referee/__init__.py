"""The full state of a match, and the stages that resolve it."""
