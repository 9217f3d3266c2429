"""The full state of a match, and the stages that resolve it. Secret from every seat."""
