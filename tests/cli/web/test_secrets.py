"""Two games that differ only in one player's secret send the same bytes to every other link."""

import pytest

from serving import InProcess
from support import write

STAGING = """
given territory owner=bo armies=2
given alaska owner=ana armies=6
given peru owner=cy
given {secret}
start attack ana
"""
SPYING = """
packet spying
  opens at once

action brood in attack
  say "You are after {actor.mission}." to actor if actor.mission == warpath

on clash
  first_thought first: say "For the warpath!" to from.owner if from.owner.mission == warpath

action accuse(other in contenders - actor, guess: mission) in attack
  first:  require other.mission != empire else "{other} is building an empire."
  second: require other.mission == guess  else "It is {other.mission}."

action steal(other in contenders - actor, loot in other.hand) in attack
  say "{actor} steals."

action ballot in attack
  ask voter in player "Aye or nay?" in secret
    answer aye: voter.mood = 1
    default answer nay

player has mood: number
  secret: seen if viewer == it
"""
ROUTES = ("state", "history", "map", "rules", "story")


def sent(folder, secret, steps, owner, packets):
    """All that the links of others are sent, while they also try every step that is theirs."""
    spying = write(folder / "spying.rules", SPYING).as_posix()
    flags = {"players": "ana bo cy", "seed": "1", "packets": f'"{spying}" {packets}'}
    with InProcess(folder / "ours.toml", **flags) as table:
        table.host.send(STAGING.format(secret=secret))
        seats = {name: table[name] for name in ("ana", "bo", "cy")}
        others = [table.host, table.watch, *(link for name, link in seats.items() if name != owner)]
        responses = []
        for name, line in (step.split(": ") for step in steps):
            response = seats[name].move(line)
            responses += [link.get("state") for link in others] + ([] if name == owner else [response])
        responses += [link.get(route) for link in others for route in ROUTES]
        if owner != "ana":
            responses += [seats["ana"].get("field", verb=verb, word=owner) for verb in ("accuse", "steal")]
            responses.append(seats["ana"].get("odds", **{"from": "alaska"}))
        own = seats[owner].get("state").content
    return own, [(each.status_code, each.headers.raw, each.content) for each in responses]


def case(owner, secrets, steps, other_steps=None, packets="", **marks):
    return pytest.param(owner, secrets, (steps, other_steps or steps), packets, **marks)


SLOW = {"marks": pytest.mark.slow}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("owner", "secrets", "steps", "packets"),
    [
        case(
            "ana",
            ("ana mission=warpath", "ana mission=empire"),
            ["ana: brood", "ana: attack alaska alberta", "bo: defend"],
            id="message",
        ),
        case(
            "bo",
            ("bo mission=warpath", "bo mission=empire"),
            ["ana: accuse bo stargazer"],
            id="guard",
            **SLOW,
        ),
        case("bo", ("bo hand=[ural]", "bo hand=[siam]"), ["ana: steal bo japan"], id="hand", **SLOW),
        case(
            "cy",
            ("peru armies=3", "peru armies=9"),
            ["ana: attack alaska alberta", "bo: defend"],
            packets="fog",
            id="fog",
            **SLOW,
        ),
        case(
            "cy",
            ("cy mission=warpath",) * 2,
            ["ana: ballot", "cy: aye", "bo: nay", "ana: nay"],
            ["ana: ballot", "cy: nay", "bo: nay", "ana: nay"],
            id="ballot",
            **SLOW,
        ),
    ],
)
def test_other_links_are_sent_the_same_bytes(tmp_path, owner, secrets, steps, packets):
    if packets == "fog":  # Bo must not border the land that differs.
        secrets = [f"venezuela brazil argentina owner=cy\ngiven {each}" for each in secrets]
    one, other = (sent(tmp_path / f"{n}", secrets[n], steps[n], owner, packets) for n in (0, 1))
    assert one[0] != other[0]
    assert one[1] == other[1]
