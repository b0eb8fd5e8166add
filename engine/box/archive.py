"""A box as one file: a zip of its folder. It may come from a stranger, so it is read as data only."""

import io
import re
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ...dsl.sources import SUFFIX, Bundle, cannot_read, received
from ...dsl.support import limits
from ...dsl.support.errors import InputError, did_you_mean
from ...dsl.support.text import name_key
from . import loading
from .frozen_sources import installed_boxes
from .loading import MAIN, BoxLabel

Files = dict[str, bytes]  # By their paths within the box.

_SUFFIXES = (SUFFIX, ".game", ".po", ".md", ".txt", ".png", ".jpg", ".jpeg", ".webp", ".svg")
_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")
_PLAIN_PART = re.compile(r"\w[\w ,()+.-]{0,99}")  # Of a path. It is the same on every system.
_MARK = b"riskctl box"


def box_name(text: str) -> str:
    """The word by which a box in a folder of this name is known."""
    name = name_key(text)
    if not _NAME.fullmatch(name) or len(name) > 40 or name in loading.shipped_rule_sets():
        advice = "Use up to 40 letters from a to z, digits and `_`, and not the name of a shipped box."
        raise InputError("bad_box_name", "A box cannot be called `{name}`.", None, advice, name=text)
    return name


def packed(folder: Path) -> bytes:
    """The same files always give the same bytes. Links, hidden files and other kinds of file stay behind."""
    name = box_name(folder.resolve().name)
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in _SUFFIXES and path.is_file() and not path.is_symlink()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    _enforce_size(len(paths), sum(path.stat().st_size for path in paths))
    files = {path.relative_to(folder).as_posix(): _bytes_of(path) for path in paths}
    _verify(files, folder)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.comment = _MARK
        for path, contents in files.items():
            archive.writestr(zipfile.ZipInfo(f"{name}/{path}"), contents, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def is_packed_box(path: Path, head: bytes) -> bool:
    return head.startswith(b"PK") and _bytes_of(path).endswith(_MARK)


def install(file: Path) -> tuple[BoxLabel, BoxLabel | None]:
    """Gives its label, and that of the version that it has replaced. A broken box changes nothing."""
    name, files = _unpacked(file)
    _verify(files, Path(name))
    home = installed_boxes() / name
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=home.parent, prefix=".") as scratch:
            for path, contents in files.items():
                Path(scratch, name, path).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name, path).write_bytes(contents)
            loading.pack(f"./{name}", folder=Path(scratch))
            new = label_in(Path(scratch, name))
            if old := next((each for each in loading.known_boxes() if each.name == name), None):
                _require_successor(new, old)
            if home.exists():
                home.rename(Path(scratch, ".old"))
            Path(scratch, name).rename(home)
    except OSError as error:
        template = "`{name}` cannot be installed: {cause}."
        raise InputError("cannot_install", template, name=name, cause=error.strerror) from None
    return new, old


def remove(word: str) -> None:
    known = {name: main for name, main in loading.rule_sets().items() if installed_boxes() in main.parents}
    if not (main := known.get(name_key(word))):
        advice = did_you_mean(name_key(word), known, "A shipped box cannot be removed.")
        raise InputError("unknown_box", "No box called `{name}` is installed.", name=word, advice=advice)
    try:
        shutil.rmtree(main.parent)
    except OSError as error:
        raise InputError("cannot_remove", "It cannot be removed: {cause}.", cause=error.strerror) from None


def _require_successor(new: BoxLabel, old: BoxLabel) -> None:
    advice = f"To put this one in its place, run `riskctl box remove {old.name}` first."
    if new.author != old.author:
        raise InputError("other_author", "A box of this name is installed, by another author.", None, advice)
    if [*map(int, new.version.split("."))] < [*map(int, old.version.split("."))]:
        template = "Version {version} is installed, which is newer."
        raise InputError("older_box", template, None, advice, version=old.version)


def label_in(folder: Path) -> BoxLabel:
    if label := loading.label_of(folder / MAIN):
        return label
    advice = f'In `{MAIN}`, write a line such as: box "Title" for "ten games" version "1.0" by "Ana"'
    raise InputError("no_box_line", "This box has no `box` line.", advice=advice)


def _bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.BOX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise cannot_read(path, error) from None
    limits.enforce(limits.BOX_BYTES, len(data), "box_too_large", "A box holds at most {limit:,} bytes.")
    return data


def _unpacked(file: Path) -> tuple[str, Files]:
    try:
        with zipfile.ZipFile(io.BytesIO(_bytes_of(file))) as archive:
            members = [each for each in archive.infolist() if not each.is_dir()]
            _enforce_size(len(members), sum(each.file_size for each in members))
            (name,) = {each.filename.partition("/")[0] for each in members}
            # With these two methods, no more is unpacked than is asked for.
            if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members):
                raise ValueError
            files = {
                each.filename.partition("/")[2]: archive.open(each).read(each.file_size) for each in members
            }
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError, OSError, IndexError):
        advice = "A box is made with `riskctl box pack FOLDER`. Ask for the file again."
        raise InputError("not_a_box", "This is not a whole packed box.", None, advice) from None
    return box_name(name), files


def _enforce_size(count: int, size: int) -> None:
    limits.enforce(limits.FILES_IN_A_BOX, count, "box_too_large", "A box holds at most {limit} files.")
    template = "The files of a box hold at most {limit:,} bytes."
    limits.enforce(limits.BOX_UNPACKED_BYTES, size, "box_too_large", template)


def _verify(files: Files, folder: Path) -> None:
    """No path leaves the box: neither a file's own, nor one that a rule file uses."""
    for path in files:
        is_plain = all(map(_PLAIN_PART.fullmatch, path.split("/")))
        if not is_plain or PurePosixPath(path).suffix.lower() not in _SUFFIXES:
            advice = f"A name has letters, digits, `_` and `-`, and ends in one of: {' '.join(_SUFFIXES)}"
            raise InputError("bad_box_file", "A box cannot hold `{path}`.", None, advice, path=path)
    if MAIN not in files:
        raise InputError("no_main_file", "`{folder}` has no `{main}`.", folder=folder, main=MAIN)
    for path in (each for each in files if each.lower().endswith(SUFFIX)):
        text = received(str(folder / path), files[path], limits.RULE_FILE_BYTES).text
        for use, wanted in Bundle(path, ((path, text),), str(folder)).links(path):
            if wanted not in files and not wanted.startswith("riskctl:/"):
                advice = 'Put it into the folder. A shipped file is named like "riskctl:/common/board.rules".'
                raise InputError("outside_the_box", "This file is not in the box.", use.span, advice)
