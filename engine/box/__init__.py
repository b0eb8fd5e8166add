"""A rule set with its map and packets."""
