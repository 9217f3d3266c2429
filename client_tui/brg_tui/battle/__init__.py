"""The screens of a battle, its result and its replay."""
