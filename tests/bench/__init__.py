"""`make bench`: each side of each comparison, in turns, against the lab."""
