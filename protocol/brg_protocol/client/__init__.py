"""The client's end of the protocol, shared by players, spectators and bots."""
