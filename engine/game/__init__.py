"""One game: its moves, turns and record."""
