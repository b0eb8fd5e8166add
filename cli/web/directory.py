"""All the campaigns that one server answers for."""

from contextlib import ExitStack
from pathlib import Path

from ...engine.campaign import known_campaigns
from ...engine.table.lobby import Setup
from . import links
from .links import HOST, WATCH, Link
from .session import Session
from .waiting import Clock


class Directory:
    """It knows every link, and loads no campaign."""

    def __init__(self, setup: Setup, language: str | None = None) -> None:
        self.setup = setup
        self.language = language  # That of a page whose player has not chosen one.
        self.clock = Clock(links.folder() / "clock")
        self.owners = Session(None, self.clock)  # It has no campaign. Its host is the server's owner.
        self.owners.links.add([HOST, WATCH])
        self.sessions: dict[Path, Session] = {}
        self.uploads: list[float] = []  # When hosts last made one.
        for path in known_campaigns():
            if links.file_of(path).exists():
                for wait in self.session_of(path).links.kept.waiting.waits.values():
                    self.clock.catch_up(wait.since)  # A kill may have cost the clock its last seconds.

    def session_of(self, path: Path) -> Session:
        if (whole := path.resolve()) not in self.sessions:
            self.sessions[whole] = Session(path, self.clock)
        return self.sessions[whole]

    def find(self, key: str) -> tuple[Session, Link] | None:
        digest = links.digest_of(key)
        for session in (self.owners, *self.sessions.values()):
            if link := session.links.find(digest):
                return session, link
        return None

    def pass_on_the_watchers(self, session: Session) -> None:
        """Those who were given a link before there was a campaign now watch this one."""
        key = self.owners.links.key(WATCH)
        self.owners.links.replace(WATCH)
        session.links.replace(WATCH, key)

    def stop(self) -> None:
        """Saves every campaign that is loaded, even if one of them cannot be."""
        self.clock.save()
        with ExitStack() as all_of_them:
            for session in self.sessions.values():
                all_of_them.callback(session.stop)
