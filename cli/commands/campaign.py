"""`riskctl campaign`: shows and exports campaigns, records games, and changes players and packets."""

from __future__ import annotations

import sys
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...dsl.support.errors import Problem, RiskctlError
from ...dsl.support.text import clean
from ...dsl.transcript import Flag
from .. import table_flags
from ..flags import Json, Language, Options, TakesLists
from ..locale.choice import chosen, speaking
from ..output import report, say, say_json
from ..progress import echo
from ..reports import campaign_story

if TYPE_CHECKING:
    from ...engine.campaign import Campaign
    from ...engine.campaign.repair import Repair

app = typer.Typer()
group = typer.Typer(
    no_args_is_help=True,
    help="Look at a campaign, record a game in it, or change its players, packets and rules.",
)
app.add_typer(group, name="campaign")

File = Annotated[Path, typer.Argument(metavar="FILE", help="The campaign file.")]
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
    from ...engine.campaign.campaign import glance

    campaigns = [glance(path) for path in known_campaigns()]
    if json:
        say_json({"folder": str(data_folder()), "campaigns": campaigns})
    else:
        say("\n".join(campaign_story.listed(campaigns, data_folder())))


@group.command()
def show(file: File, json: Json = False, language: Language = None) -> None:
    """Tell a campaign's story. It spoils nothing."""
    from ...engine.campaign.past_games import story

    campaign = _read(file)
    if problem := campaign.load_live_game():
        report([problem])
    told = story(campaign.game, campaign.history)
    if json:
        say_json({"file": str(file), **told})
    else:
        with speaking(chosen(language, sys.stdout.isatty()), lambda: campaign.game):
            say("\n".join(campaign_story.told(told)))


@group.command()
def export(
    file: File,
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write it there, with the frozen rules and packets as files."),
    ] = None,
) -> None:
    """Print a campaign as a transcript that `riskctl run` replays."""
    from ...engine.campaign.export import write_out

    campaign = _read(file)
    if to:
        say(f"Wrote `{write_out(campaign.saved(), to)}` and its sources, sealed packets too.")
    else:
        echo(campaign.transcript(), nl=False)


def _read(file: Path) -> Campaign:
    from ...engine.campaign import Campaign

    campaign = Campaign.read(file)
    report(campaign.take_warnings())
    return campaign


class _TakesResults(TakesLists):
    lists = ("--packets", "--option", "--standings", "--open", "--draw")
    takes_numbers = True


def _words(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help)


@group.command(cls=_TakesResults)
def record(
    file: File,
    standings: Annotated[
        list[str] | None, _words("--standings", "NAME...", "The players, from the winner to the last.")
    ] = None,
    opened: Annotated[
        list[str] | None, _words("--open", "NUMBER...", "The sealed packets whose labels were met.")
    ] = None,
    cards: Annotated[
        list[str] | None, _words("--draw", "CARD...", "Cards that left a lasting deck, by name or by value.")
    ] = None,
    changes: Annotated[
        list[str] | None, _words("--set", "TEXT", 'Anything else that changed: "ana legacy_points=0".')
    ] = None,
    choices: Annotated[
        list[str] | None, _words("--reward", "MOVE", 'The reward: "city siam". Repeat it for other choices.')
    ] = None,
    rules: table_flags.Rules = None,
    map: table_flags.Map = None,
    packets: table_flags.Packets = None,
    options: Options = None,
) -> None:
    """Record a game that was played on a real board. Without --standings, it asks what happened."""
    from ..terminal.record_game import Results, record

    setup = table_flags.setup(rules, map, packets, options)
    lists = ([_one_line(text) for text in each or ()] for each in (opened, cards, changes, choices))
    record(file, setup, Results(_one_line(", ".join(standings or ())), *lists))


def _one_line(text: str) -> str:
    return clean(text).replace("\n", " ")


@group.command()
def rename(
    file: File,
    old: Annotated[str, typer.Argument(metavar="OLD", help="A player of the campaign.")],
    new: Annotated[
        str, typer.Argument(metavar="NEW", help="A new name, or that of the same person's other record.")
    ],
) -> None:
    """Rename a player. If NEW has played too, and never in the same game, the two become one."""
    from ...engine.campaign.repair import rename_player

    with _changing(file) as campaign:
        renamed = rename_player(campaign, Flag(old).word, new)
        campaign.save()
        report(campaign.take_warnings())
        say(
            f"{renamed.old} and {renamed.new} are now one player."
            if renamed.backup
            else f"{renamed.old} is now called {renamed.new}."
        )
        for text in _side_effects(renamed.was_asking, renamed.backup):
            say(text)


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
    new_packets: Annotated[
        bool, typer.Option("--new-packets", help="Also add the box's packets that the campaign lacks.")
    ] = False,
) -> None:
    """Adopt the newer version of a shipped or installed box, between games."""
    from ...engine.box.box_changes import packets_left_out
    from ...engine.campaign import Campaign

    _change(file, ["upgrade", *(sources or ())], rewind=False)
    left_out = packets_left_out(Campaign.read(file).game.box, sources[0] if sources else None)
    if left_out and not new_packets:
        say(f"The box has packets that this campaign lacks: {len(left_out)}.")
        if not (sys.stdin.isatty() and typer.confirm("Add them?")):
            return say("To add them, run this again with --new-packets.")
    for bundle in dict.fromkeys(each.bundle for each in left_out):
        _change(file, ["add", str(Path(bundle.folder, bundle.root).absolute())], rewind=False, is_sealed=True)
    return None


@contextmanager
def _changing(file: Path) -> Generator[Campaign]:
    """Errors inside name no sealed packet, and no line number of what was typed."""
    from ...engine.box.loading import RELATIVE_PATHS
    from ...engine.box.sealed import SealedPackets
    from ...engine.campaign import Campaign

    def without_place(problem: Problem) -> Problem:
        if not (problem.span and isinstance(problem.span.source, Flag)):
            return problem
        return Problem(
            problem.message, None, tuple(note for note in problem.notes if note is not RELATIVE_PATHS)
        )

    with Campaign.open(file) as campaign:
        report(campaign.take_warnings())
        saved = campaign.saved()
        try:
            yield campaign
        except RiskctlError as failure:
            sealed = SealedPackets(saved.box(saved.hidden.box), saved.hidden.opened)
            failure.problems = [without_place(sealed.without_suggestions(each)) for each in failure.problems]
            raise


def _change(file: Path, words: list[str], rewind: bool, is_sealed: bool = False) -> None:
    """If what it brings `is_sealed`, not even its name is told."""
    from ...engine.box.box_changes import same_texts
    from ...engine.campaign.repair import change_box

    with _changing(file) as campaign:
        before = campaign.saved()
        repair = change_box(campaign, [Flag(word).word for word in words], rewind)
        report(repair.warnings)
        if same_texts(repair.before, repair.change.box) and not repair.lines_lost:
            return say(f"`{file}` has these rules already, and is untouched.")
        is_harmless = words[0] == "add" and not repair.lines_lost
        backup = None if is_harmless else campaign.keep_a_copy(before)
        campaign.save()
        report(campaign.take_warnings())
        lines = _outcome(words[0], repair, campaign.game.opened, campaign.game.campaign_is_over, is_sealed)
        say("\n".join([*lines, *_side_effects(repair.was_asking and not repair.lines_lost, backup)]))
    return None


def _outcome(verb: str, repair: Repair, opened: tuple[str, ...], is_over: bool, is_sealed: bool) -> list[str]:
    from ...engine.box.wrapping import is_wrapped

    box, brought = repair.change.box, repair.change.packets
    lines = ["The campaign has adopted the newer rules."] if verb == "upgrade" else []
    for name in repair.change.packets:
        if verb == "retire":
            lines.append(f"Retired packet {list(repair.before.packets).index(name) + 1}.")
            continue
        packet = box.packets[name]
        is_secret = (is_sealed or is_wrapped(packet.bundle)) and name not in opened
        if is_secret and any(needed.text not in opened and needed.text in brought for needed in packet.needs):
            continue  # It lies inside another envelope.
        if name in opened:
            state = "It is open."
        elif is_over:
            state = "The campaign has ended, so it will never open."
        elif packet.opens_at_once and not packet.needs:
            state = "It opens with the next game."
        else:
            state = f"It is sealed. {packet.label}".strip()
        number = list(box.packets).index(name) + 1
        called = f"packet {number}" if is_secret else f"`{name}`, packet {number}"
        lines.append(f"{'Added' if verb == 'add' else 'Replaced'} {called}. {state}")
    if repair.lines_lost:
        lines.append(f"The game in progress goes back. Lines cut from its record: {repair.lines_lost}.")
    return lines


def _side_effects(was_asking: bool, backup: Path | None) -> list[str]:
    lines = ["The move that was waiting for an answer is taken back. Make it again."] if was_asking else []
    return [*lines, f"The campaign as it was is kept in `{backup}`."] if backup else lines
