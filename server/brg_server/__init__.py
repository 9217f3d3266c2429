"""The authoritative server. Only `shell`, `broker`, `guard` and `data` do any I/O."""
