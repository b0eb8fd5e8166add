"""Turns a checked rulebook into Python functions, once for each rule set.

No text of an author's reaches the generated code: rules and locals are numbered, attributes have
ASCII slots, and texts travel in a table of constants.
"""
