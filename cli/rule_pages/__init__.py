"""The rules in force as people read them. All of it comes from what the engine runs."""
