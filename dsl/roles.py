"""The parts that a rule set's own names can play, so that tables, bots and reports need know none."""

from typing import NamedTuple


class Role(NamedTuple):
    form: str
    types: tuple[str, ...]  # What is stored, or the first parameters of an action or event.
    meaning: str


ROLES = {
    "place": Role("kind", (), "What the board is made of."),
    "node": Role("kind", (), "In place of `place`: the board is drawn as nodes and lines."),
    "link": Role("attribute", ("list of thing",), "The two places that a connection joins."),
    "link_owner": Role("attribute", ("player",), "Who holds a connection."),
    "position": Role("attribute", ("list of number",), "Where a place is drawn: x rightward, y downward."),
    "group": Role("attribute", ("thing",), "The group that a place belongs to."),
    "worth": Role("attribute", ("number",), "What a whole group is worth."),
    "owner": Role("attribute", ("player",), "Who holds a place."),
    "strength": Role("attribute", ("number",), "How strongly a place is held."),
    "usable": Role("value", ("thing",), "Whether a place is still part of the board."),
    "score": Role("attribute", ("number",), "A player's score."),
    "target": Role("setting", ("number",), "The score that ends a game."),
    "contest": Role("action", ("thing", "thing"), "One try from one place to take another."),
    "concession": Role("action", (), "Giving up, which bots never do."),
    "clash": Role("event", ("list of number", "list of number"), "Two sides' dice are compared."),
    "scoring": Role("event", ("player", "number", "text"), "A player scores, and why."),
    "goal": Role("attribute", ("thing",), "A player's private goal."),
    "valuation": Role("value", ("player",), "What a player's position is worth to a bot."),
    "achievement": Role("event", ("player",), "A player meets their goal."),
}
