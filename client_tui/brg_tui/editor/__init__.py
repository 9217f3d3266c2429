"""The screens of the editor for maps and missions."""
