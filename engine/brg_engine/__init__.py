"""The rules of Battle Range: integers only, with no I/O and no clock.

`types` holds the records, and `rulebook` the rules that anyone may apply to what
a view shows. `referee` holds the full state and the stages that change it, `modes` puts those
stages in order, and a `Match` keeps its state secret behind views.
"""
