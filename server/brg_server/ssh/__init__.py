"""Play over SSH: a door in the server's process, and a client process for each visitor."""
