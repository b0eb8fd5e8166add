"""The web table: a thin server over the engine's table, and the page that it serves."""
