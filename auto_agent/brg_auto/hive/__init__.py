"""The Gauntlet's enemy, after Martian Face Games' invAIders: its bot, and its breeding."""
