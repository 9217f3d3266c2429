"""Five short lessons, each a real match with a coach."""
