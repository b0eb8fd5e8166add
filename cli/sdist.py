"""Puts the tests and the manual into the source distribution. Only setuptools imports this."""

from pathlib import Path

from setuptools.command.sdist import sdist  # pyright: ignore[reportMissingModuleSource]

_FOLDERS = ("tests", "docs", ".ci")
_LEFT_OUT = {"__pycache__", "node_modules"}


class SourceDistribution(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        more = [
            str(path)
            for folder in _FOLDERS
            for path in sorted(Path(folder).rglob("*"))
            if path.is_file() and _LEFT_OUT.isdisjoint(path.parts)
        ]
        super().make_release_tree(base_dir, [*files, *more])  # pyright: ignore[reportUnknownMemberType]
