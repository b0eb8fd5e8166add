"""One module for each command. Each has a Typer `app`, which `main` finds by the module's name."""
