"""A stay on one server: its list of matches, a lobby, and then a battle."""
