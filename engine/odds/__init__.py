"""Exact odds of a contest, found by running the rules in force through all of their chance."""
