"""`riskctl wrap`: turns a packet into a message that shows only its label."""

from pathlib import Path
from typing import Annotated

import typer

from ...dsl.packets import packets_in
from ...dsl.sources import Bundle
from ...dsl.support.errors import InputError
from ...dsl.support.files import write_output
from ...engine.box import loading
from ...engine.box.wrapping import is_wrapped_message, wrap_packets
from ..output import report, say

app = typer.Typer()

_TRIAL_GAMES = 6  # As many as `campaign add` plays.


@app.command()
def wrap(
    packet_file: Annotated[Path, typer.Argument(metavar="PACKET_FILE", help="The packet to send.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it there, instead of printing it."),
    ] = None,
    rules: Annotated[
        str, typer.Option(metavar="NAME", help="The rule set that the packet is for.")
    ] = loading.DEFAULT_RULES,
    no_check: Annotated[bool, typer.Option("--no-check", help="Wrap it without checking it first.")] = False,
) -> None:
    """Wrap a packet, so that a friend can add it to a campaign and read only its label."""
    packets = packets_in(Bundle.read(packet_file))
    if not no_check:
        _check(packet_file, rules)
    message = wrap_packets(packets)
    if output:
        write_output(output, message, lambda _, head: is_wrapped_message(head))
        say(f"Wrote `{output}`. Your friend adds it with `riskctl campaign add`.")
    else:
        say(message.rstrip())


def _check(path: Path, rules: str) -> None:
    """The friend will not be shown what is wrong, so the author must be."""
    from ...engine.checking.inputs import Subjects

    subjects = Subjects(loading.find_rules(rules))
    subjects.add_file(path)
    checks = subjects.examinations()
    problems = subjects.problems + [
        finding.problem for check in checks for finding in check.findings(_TRIAL_GAMES)
    ]
    if not all(problem.warning for problem in problems):
        raise InputError.of(problems)
    report(problems)
