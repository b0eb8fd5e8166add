"""The `riskctl` command. Each subcommand is a module, imported only when it is the one that runs."""

import atexit
import gc
import io
import os
import sys
from contextlib import nullcontext
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from ..dsl.support.errors import RiskctlError
from . import commands
from .output import report, say
from .progress import showing_progress

_TAKE_MANY_FILES = ("run", "check")
_DRAW_THEIR_OWN_SCREEN = {"play", "serve", "simulate", "lsp"}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"riskctl {version('riskctl')}")
        raise typer.Exit


def _riskctl(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A legacy board game whose rules are data: play it, script it, and write your own packets."""


def build(arguments: list[str]) -> typer.Typer:
    names = [module.name for module in iter_modules(commands.__path__)]
    chosen = [name for name in names if name in arguments[:1]]
    app = typer.Typer(
        callback=_riskctl,
        no_args_is_help=True,
        add_help_option=not chosen,  # Typer would load Pydantic for it.
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name in chosen or names:
        app.add_typer(import_module(f"{commands.__name__}.{name}").app)
    return app


def _expanded(arguments: list[str]) -> list[str]:
    """The shells of Windows leave a pattern such as `*.game` to the program."""
    if not arguments or arguments[0] not in _TAKE_MANY_FILES:
        return arguments
    return [path for word in arguments for path in _matches(word) or [word]]


def _matches(word: str) -> list[str]:
    if not ("*" in word or "?" in word) or os.path.lexists(word):
        return []
    from glob import glob

    return sorted(glob(word.replace("[", "[[]"), recursive=True))  # noqa: PTH207 - it may be an absolute path.


def main(arguments: list[str] | None = None) -> None:
    # Start-up makes many objects and no garbage, so collecting early only slows a short run.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # Nor is there any point in collecting at the end.
    arguments = _expanded(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe its old code page, which lacks most letters.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    is_watched = sys.stderr.isatty() and _DRAW_THEIR_OWN_SCREEN.isdisjoint(arguments[:1])
    try:
        with showing_progress() if is_watched else nullcontext():
            build(arguments)(arguments, prog_name="riskctl")
    except RiskctlError as failure:
        report(failure.problems)
        sys.exit(failure.status)
