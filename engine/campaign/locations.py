"""The user's data folder, and where their campaigns are."""

import hashlib
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from ...dsl.support.files import data_folder

SUFFIX = ".toml"


def scratch_folder() -> Path:
    """For the campaigns in which authors try their packets."""
    return data_folder() / "scratch"


def kept_campaigns() -> list[Path]:
    """Those in the data folder, the one played last first."""
    return _latest_first([*(data_folder() / "campaigns").glob(f"*{SUFFIX}")])


def known_campaigns() -> list[Path]:
    """Those in the data folder, and those saved elsewhere that are still there."""
    paths = [path.resolve() for path in kept_campaigns()]
    for pointer in (data_folder() / "elsewhere").glob("*"):
        with suppress(OSError, ValueError):
            paths.append(Path(os.fsdecode(pointer.read_bytes())))
    return _latest_first(list(dict.fromkeys(paths)))


def new_campaign_path(name: str = "campaign") -> Path:
    """A path in the data folder that no campaign has taken."""
    stem = re.sub(r"\W+", "-", name).strip("-")[:40] or "campaign"
    paths = (data_folder() / "campaigns" / f"{stem}{f'-{n}' if n > 1 else ''}{SUFFIX}" for n in count(1))
    return next(path for path in paths if not path.exists())


def remember(path: Path) -> None:
    """Notes where a campaign is. Each has a small file of its own, so no two writers meet."""
    pointer = data_folder() / "elsewhere" / id_of(path)
    with suppress(OSError):
        is_kept = data_folder().resolve() / "campaigns" == path.parent
        if not (is_kept or scratch_folder().resolve() in path.parents or pointer.exists()):
            pointer.parent.mkdir(parents=True, exist_ok=True)
            pointer.write_bytes(os.fsencode(path))


def spare_lock(path: Path) -> Path | None:
    """A campaign's lock file in the data folder. None if that folder cannot be written."""
    lock = data_folder() / "locks" / id_of(path)
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        lock.touch()
    except OSError:
        return None
    return lock


def id_of(path: Path) -> str:
    """A name for a campaign that is not its path."""
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]


def _latest_first(paths: list[Path]) -> list[Path]:
    times: dict[Path, float] = {}
    for path in paths:
        with suppress(OSError, ValueError):
            times[path] = path.stat().st_mtime
            times[path] = max(times[path], path.with_name(f"{path.name}.log").stat().st_mtime)
    return sorted(times, key=lambda path: -times[path])
