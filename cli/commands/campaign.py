"""`riskctl campaign`: lists, shows and exports campaigns, and changes what is in their box."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...dsl.errors import Problem, RiskctlError, Source, Span
from ...dsl.transcript import read_line, spell
from ..output import complain, report, say, say_in_utf8, say_json
from ..reports import campaign_story

if TYPE_CHECKING:
    from ...engine.campaign.repair import Repair

app = typer.Typer()
group = typer.Typer(
    no_args_is_help=True, help="Look at a campaign, export it, or change its packets and rules."
)
app.add_typer(group, name="campaign")

File = Annotated[Path, typer.Argument(metavar="FILE", help="The campaign file.")]
Json = Annotated[bool, typer.Option("--json", help="Print it as JSON.")]
PacketFile = Annotated[str, typer.Argument(metavar="PACKET_FILE", help="A packet file, or a shipped name.")]
Only = Annotated[
    list[str] | None, typer.Argument(metavar="[PACKET]...", help="Take only these of the file's packets.")
]
Rewind = Annotated[
    bool,
    typer.Option("--rewind", help="If the position does not fit the change, take moves back until it does."),
]


@group.command("list")
def list_(json: Json = False) -> None:
    """Show where each campaign is kept."""
    from ...engine.campaign import data_folder, known_campaigns
    from ...engine.campaign.past_games import glance

    campaigns = [glance(path) for path in known_campaigns()]
    if json:
        say_json({"folder": str(data_folder()), "campaigns": campaigns})
    else:
        say("\n".join(campaign_story.listed(campaigns, data_folder())))


@group.command()
def show(file: File, json: Json = False) -> None:
    """Tell a campaign's story. It spoils nothing."""
    from ...engine.campaign import Campaign
    from ...engine.campaign.past_games import story

    campaign = Campaign.read(file)
    report(campaign.take_warnings())
    if problem := campaign.look():
        report([problem])
    told = story(campaign.game, campaign.history)
    if json:
        say_json({"file": str(file), **told})
    else:
        say("\n".join(campaign_story.told(told)))


@group.command()
def export(
    file: File,
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write it there, with the frozen rules and packets as files."),
    ] = None,
) -> None:
    """Print a campaign as a transcript that `riskctl run` replays. It spells out every secret."""
    from ...engine.campaign import Campaign
    from ...engine.campaign.export import write_out

    campaign = Campaign.read(file)
    report(campaign.take_warnings())
    if to:
        say(f"Wrote `{write_out(campaign.saved(), to)}` and its sources, sealed packets too.")
    else:
        say_in_utf8(campaign.transcript())
    if campaign.saved().hidden.moves is not None:
        complain("A game is in progress: reading the transcript would give away its secrets.")


@group.command()
def add(file: File, packet_file: PacketFile, only: Only = None, rewind: Rewind = False) -> None:
    """Check a new packet, and put it into a campaign."""
    _change(file, ["add", packet_file, *(only or ())], rewind)


@group.command()
def replace(file: File, packet_file: PacketFile, only: Only = None, rewind: Rewind = False) -> None:
    """Fix a packet, sealed or open. The new one has the same name."""
    _change(file, ["replace", packet_file, *(only or ())], rewind)


@group.command()
def retire(
    file: File,
    packets: Annotated[list[str], typer.Argument(metavar="PACKET...", help="Names, or numbers from `show`.")],
    rewind: Rewind = False,
) -> None:
    """Take packets out, sealed or open. All that they brought goes with them."""
    _change(file, ["retire", *packets], rewind)


@group.command()
def upgrade(
    file: File,
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RULES [PACKET_FILE]...]", help="A rule set of your own, and its packets."),
    ] = None,
) -> None:
    """Adopt newer shipped rules and packets, between games."""
    _change(file, ["upgrade", *(sources or ())], rewind=False)


def _change(file: Path, words: list[str], rewind: bool) -> None:
    from ...engine.box.box_changes import same_texts
    from ...engine.box.loading import RELATIVE_PATHS
    from ...engine.campaign import Campaign
    from ...engine.campaign.repair import mend
    from ...engine.views.sealed import SealedPackets

    command = Source("", " ".join(["campaign", *map(spell, words)]))
    with Campaign.open(file) as campaign:
        report(campaign.take_warnings())
        before = campaign.saved()
        try:
            line = read_line(Span(command, 0, len(command.text)))
            assert line
            mended = mend(campaign, line, Path(), rewind)
        except RiskctlError as failure:
            sealed = SealedPackets(before.box(before.hidden.box), before.hidden.opened)
            failure.problems = [*map(sealed.without_suggestions, failure.problems)]
            # What was typed is on the screen already, and has no file or line to point at.
            failure.problems = [
                Problem(each.message, None, tuple(note for note in each.notes if note is not RELATIVE_PATHS))
                if each.span and each.span.source is command
                else each
                for each in failure.problems
            ]
            raise
        report(mended.warnings)
        if same_texts(mended.before, mended.repacked.box) and not mended.lines_lost:
            return say(f"`{file}` has these rules already, and is untouched.")
        is_harmless = words[0] == "add" and not mended.lines_lost
        backup = (
            None
            if is_harmless
            else campaign.disk.set_aside(before.changed(is_being_played=False).text()[0].encode(), "before")
        )
        campaign.save()
        report(campaign.take_warnings())
        say("\n".join(_outcome(words[0], mended, campaign.game.opened, backup)))
    return None


def _outcome(verb: str, mended: Repair, opened: tuple[str, ...], backup: Path | None) -> list[str]:
    box = mended.repacked.box
    lines = ["The campaign has adopted the newer rules."] if verb == "upgrade" else []
    for name in mended.repacked.packets:
        if verb == "retire":
            lines.append(f"Retired packet {list(mended.before.packets).index(name) + 1}.")
            continue
        packet = box.packets[name]
        state = (
            "It is open."
            if name in opened
            else "It opens with the next game."
            if packet.opens_at_once and not packet.needs
            else f"It is sealed. {packet.label}".strip()
        )
        number = list(box.packets).index(name) + 1
        lines.append(f"{'Added' if verb == 'add' else 'Replaced'} `{name}`, packet {number}. {state}")
    if mended.lines_lost:
        lines.append(f"The game in progress goes back. Lines cut from its record: {mended.lines_lost}.")
    elif mended.was_asking:
        lines.append("The move that was waiting for an answer is taken back. Make it again.")
    return lines + ([f"The campaign as it was is kept in `{backup}`."] if backup else [])
