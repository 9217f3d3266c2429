"""Users' bots. Each runs in a child process, so that nothing it does can stop a match."""
