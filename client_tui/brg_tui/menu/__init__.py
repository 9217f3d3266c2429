"""The main menu, and its lists."""
