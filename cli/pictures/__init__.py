"""The board drawn: in the terminal, as SVG, and as a page that replays a game."""
