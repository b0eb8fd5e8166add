"""The commands, and all that people see. Nothing here decides a rule."""
