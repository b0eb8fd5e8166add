"""A line on the terminal that shows a long, silent command to be at work. Output by `echo` wipes it."""

import threading
import time
from collections.abc import Generator
from contextlib import contextmanager

import typer

_TICK, _PATIENCE = 0.5, 1.5  # Seconds between looks at the progress, and before it is shown.


class _Progress:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._width = 0
        self._seconds = 0.0  # Of work since the last output.

    def echo(self, text: str, err: bool = False, nl: bool = True) -> None:
        with self._lock:
            self._show("")
            self._seconds = 0
            typer.echo(text, err=err, nl=nl)

    def _show(self, text: str) -> None:
        if text or self._width:
            typer.echo(f"{text:{self._width}}\r", err=True, nl=False)
        self._width = len(text)

    @contextmanager
    def watching(self) -> Generator[None]:
        done = threading.Event()

        def watch() -> None:
            before = time.process_time()
            while not done.wait(_TICK):
                with self._lock:
                    # Waiting for a person, or for a file to change, is no work.
                    is_busy, before = time.process_time() - before > _TICK / 10, time.process_time()
                    self._seconds = seconds = self._seconds + _TICK if is_busy else 0
                    self._show(f"Working: {seconds:.0f} s. Ctrl-C stops." if seconds >= _PATIENCE else "")
            self._show("")

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()


_progress = _Progress()
echo, showing_progress = _progress.echo, _progress.watching
