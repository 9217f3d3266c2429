"""Feeds mutated input to each of the project's readers.

An input must be refused with the project's own error, leaving the user's file as it was, or else
be accepted and prove usable. Any other exception is a find, and so is a step that takes more than
two seconds of CPU time.
"""
