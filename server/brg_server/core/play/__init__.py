"""What happens to a match in play, apart from its orders."""
