"""One module for each `brg` command. Each imports heavy libraries only when it runs."""
