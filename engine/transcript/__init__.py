"""Runs transcripts, the `.game` files."""
