"""A graph-and-token state machine that runs any rule set. It prints nothing and knows no one game."""
