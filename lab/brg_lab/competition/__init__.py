"""A round robin that can be stopped and resumed, among entries that may be broken."""
