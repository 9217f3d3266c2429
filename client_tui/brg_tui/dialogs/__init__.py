"""Screens that open over the menu, a lobby or a battle alike."""
