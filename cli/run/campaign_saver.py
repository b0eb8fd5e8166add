"""`run --campaign`: each transcript goes on from the campaign, which is saved only after a whole game."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ...engine.game.game import Game
from ...engine.machine.events import ALL_SEEING
from ...engine.transcript.runner import TranscriptRunner
from ..output import complain, report, say

if TYPE_CHECKING:
    from ...engine.campaign import Campaign
    from ...engine.campaign.save_file import Saved

_FAILED = "the run failed"


class CampaignSaver:
    """One for the whole run. A dry run carries the campaign from file to file in memory alone."""

    def __init__(self, path: Path, dry_run: bool, spoilers: bool) -> None:
        self.path = path
        self.dry_run = dry_run
        self.spoilers = spoilers
        self._campaign: Campaign | None = None
        self._kept: Saved | None = None
        self._untouched: str | None = _FAILED  # Why the present transcript has not been saved.

    def close(self) -> None:
        if self._campaign:
            self._campaign.close()

    def runner(self, folder: Path, traced: bool, listen: Callable[[Game], None]) -> TranscriptRunner:
        """One that stands where the campaign does. It sees a game in progress as the whole table does."""
        from ...engine.campaign import Campaign

        if self._campaign is None:
            take = Campaign.read if self.dry_run else Campaign.open
            self._campaign = take(self.path, traced, create_if_missing=True)
            self._kept = self._campaign.start
            report(self._campaign.take_warnings())
        campaign = self._campaign
        campaign.go_back_to(self._kept)
        runner = campaign.runner(folder)
        runner.on_new_game, runner.hides_sealed_names = listen, not self.spoilers
        if runner.has_game:
            runtime = runner.game.runtime
            runtime.events.clear()  # What the replay has told is old news.
            if runner.is_playing and not self.spoilers:
                runtime.viewer = None
                runner.on_game_over = lambda game: setattr(runtime, "viewer", ALL_SEEING)
            listen(runner.game)
        return runner

    def keep(self) -> None:
        """Call it when a transcript has held."""
        campaign = self._campaign
        assert campaign
        if not campaign.is_between_games:
            self._untouched = "the last game is not over"
        elif not (saved := campaign.start and campaign.saved()) or not saved.history:
            self._untouched = "no game was played"
        else:
            if not self.dry_run:
                self._untouched = "it could not be saved"
                campaign.save()
                report(campaign.take_warnings())
            self._kept, self._untouched = saved, "this is a dry run" if self.dry_run else None

    def outcome(self, json: bool) -> dict[str, object]:
        """Says what the transcript did to the campaign, and gives that as a field for `--json`."""
        reason, self._untouched = self._untouched, _FAILED
        games = len(self._kept.history) if self._kept else 0
        what = f"untouched: {reason}" if reason else f"saved, after game {games}"
        (complain if json else say)(f"The campaign `{self.path}` is {what}.")
        return {"saved": reason is None}
