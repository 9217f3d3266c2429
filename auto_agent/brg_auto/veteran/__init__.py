"""Auto with its three known faults solved: terrain, flankers, and flight into other enemies."""
