"""Where designs are built, kept and tried."""
