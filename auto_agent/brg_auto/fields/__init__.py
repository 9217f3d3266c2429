"""Fields: an influence map and potential fields, after Dubey, Ghantous, Louis and Liu (2018)."""
