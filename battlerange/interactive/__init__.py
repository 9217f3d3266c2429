"""Runs the terminal client, and starts the servers that it plays on."""
