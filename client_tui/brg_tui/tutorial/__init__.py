"""Short lessons, each a real match with a coach."""
