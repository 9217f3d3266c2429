"""Colors, palettes and ASCII mode."""
