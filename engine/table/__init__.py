"""A table with no screen. The terminal and the browser both show it."""
