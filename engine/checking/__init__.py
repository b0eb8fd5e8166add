"""Finds what is wrong with packets and rule sets tonight, rather than at the table months from now."""
