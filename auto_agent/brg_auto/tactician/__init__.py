"""Tactician. It imports only the public API, so a copy of this folder is a bot of your own."""
