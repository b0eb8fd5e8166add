"""Names and types: from an outline of syntax to a rulebook that is safe to compile."""
