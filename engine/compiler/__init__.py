"""Turns checked rules into Python functions: each on first use, and once for each form of its rule.

An author's names reach the generated code only as parts of ASCII identifiers. Texts travel as constants.
"""
