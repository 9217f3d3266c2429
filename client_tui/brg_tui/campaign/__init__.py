"""The campaign's screens. Its rules are in `brg_lab.campaign`."""
