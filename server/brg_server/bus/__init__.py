"""How a server is reached: its broker, its port, and its place on the LAN."""
