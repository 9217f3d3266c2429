"""What bots, and the client's previews, are made of: driving, routes, flying and aiming."""
