"""The authoritative server. `core` decides everything, and the modules beside it do the I/O."""
