"""A simulation's results for people: as text, and as a page."""
