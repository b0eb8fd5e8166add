"""`riskctl lsp`: the language server for editors."""

import gc
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def lsp(
    rules: Annotated[
        str, typer.Option(metavar="NAME", help="The rule set that packets are checked against.")
    ] = "legacy",
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,  # Some editors always pass it.
) -> None:
    """Serve .rules and .game files to an editor, on standard input and output."""
    from ...dsl.support import cache
    from ...engine.box import loading
    from ..editor.server import create_server

    loading.pack(rules, ["none"])  # A wrong name fails here, and the first check starts faster.
    cache.is_read_only = True
    gc.set_threshold(2_000_000)  # A collection is as slow as a check, so the server does it in pauses.
    create_server(rules).start_io()
