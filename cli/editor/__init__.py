"""The language server, and what VS Code needs to start it."""
