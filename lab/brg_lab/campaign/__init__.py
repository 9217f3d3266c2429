"""The campaign's rules, with no screen: a run of nine battles, and the choices between them."""
