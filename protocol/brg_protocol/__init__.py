"""What crosses the bus, how it is sealed, a seat's end of it, and the replay format."""
