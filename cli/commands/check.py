"""`riskctl check`: finds what is wrong with packets and rule sets."""

from __future__ import annotations

from typing import Annotated

import typer

from ...dsl.problems import Problem
from ...engine import shelf
from ...engine.box import Box
from ...engine.checking.examination import Examination
from ...engine.checking.subjects import Subjects, residents
from ..output import report, say

app = typer.Typer()


@app.command()
def check(
    paths: Annotated[list[str], typer.Argument(help="Rule files, folders of them, or shipped names.")],
    rules: Annotated[str, typer.Option(help="The rule set that the packets are for.")] = shelf.DEFAULT_RULES,
) -> None:
    """Find what is wrong with packets and rule sets."""
    subjects = Subjects(shelf.find_rules(rules))
    for path in paths:
        subjects.add(path)
    problems: list[Problem] = list(subjects.problems)
    for pile in subjects.piles.values():
        box = Box.of(pile.rules, [*residents(pile.rules, pile.packets), *pile.packets])
        problems += Examination(box, [each.name for each in pile.packets], lost=subjects.lost).problems(
            pile.whole
        )
    report(problems)
    errors = sum(not problem.warning for problem in problems)
    say(f"{errors} errors, {len(problems) - errors} warnings")
    raise typer.Exit(2 if errors else 0)
