"""Many games by bots, and what they say about a rule set's balance."""
