"""What bots and the client's previews share: driving, routes, flying and aiming."""
