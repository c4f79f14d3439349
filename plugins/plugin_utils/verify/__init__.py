"""Why can a server not talk? Pure: each file turns what was read into findings."""
