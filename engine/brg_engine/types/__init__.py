"""Frozen records that cross the wire and fill replays. Every field is bounded."""
