"""The server as a state machine: packets and clock readings in; records and packets out."""
