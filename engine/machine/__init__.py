"""The state of a game, and what compiled rules run on."""
