"""Text to checked trees: rule files, transcripts and maps. Nothing here runs a game."""
