"""The processes of the game: a server, its bots, and how each of them ends."""
