"""What a move will change, and what a game has changed for good, in a few words each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn

from ...dsl.rulebook import GAME
from ...dsl.support.errors import RiskctlError
from ...dsl.support.messages import Sentence, joined, with_commas
from ...dsl.terms import UNIVERSAL, Attribute
from ...dsl.types import NUMBER
from ..game.game import Game
from ..game.snapshot import Snapshot, counterpart
from ..machine.events import Event, Happened, Said
from ..machine.moves import Move
from ..machine.things import Thing, Value, shown
from .guide import is_bookkeeping
from .redaction import secrets_of
from .view import View


class Change(NamedTuple):
    holder: Thing
    attribute: Attribute
    old: Value
    new: Value
    reasons: list[str]  # Why a score changed.


class _Unknown(Exception):
    """The move has come to something that the player cannot know."""


class _NoChance:
    def roll(self, dice: object) -> NoReturn:
        raise _Unknown

    def pick(self, things: object) -> NoReturn:
        raise _Unknown


class _UntilTheNextPhase(list[Event]):
    def append(self, event: Event) -> None:
        if not isinstance(event, Said | Happened):
            raise _Unknown
        super().append(event)


class _Trial(Game):
    def take_back_last(self) -> NoReturn:
        """A move that fails stays where it stopped, so that what it did up to there can be read."""
        raise _Unknown


def preview(game: Game, move: Move, viewer: Thing | None) -> list[Change]:
    """What a move does up to its first roll, draw, question or secret, or the end of the phase.

    It is tried on a copy that lacks all that the viewer cannot see, and in which no packet opens.
    """
    if game.question and _may_remember_a_secret(game):
        return []
    snapshot, trial = Snapshot(game), _Trial(game.box)
    snapshot.load(trial, is_sample=True)
    seen, world, runtime = View(trial, counterpart(viewer, trial)), trial.world, trial.runtime
    secrets = (each for each in trial.book.every_attribute() if each.is_secret)
    for thing, slot in [(it, a.slot) for a in secrets for it in world.holders(a) if not seen.sees(it, a)]:
        delattr(thing, slot)
    world.machine.bind()
    start = None
    with suppress(_Unknown, RiskctlError, AttributeError):  # Reading a secret gives the last.
        if game.question:
            snapshot.ask_again(trial)
        start, trial.chance.source = len(world.journal), _NoChance()
        runtime.events, runtime.narrating, runtime.watching = _UntilTheNextPhase(), True, True
        trial.play(counterpart(move, trial))
    return [] if start is None else [*_changes(trial, start, runtime.events)]


def _may_remember_a_secret(game: Game) -> bool:
    """A move that waits for an answer can hold what it drew, or was told, in names of its own."""
    record, private = game.record, secrets_of(game.book).private
    is_private = any(each.verb in private for each in record.entries[-1].moves)
    is_ballot = any(each.is_secret for each in game.questions)
    return is_private or is_ballot or bool(record.chance_of(len(record.entries) - 1))


def for_good(game: Game) -> list[Change]:
    """Since the players sat down, as far as the whole table sees."""
    entries, seen = game.record.entries, View(game, None)
    changes = _changes(game, entries[1].changes_before) if entries[1:] else ()
    lasting = (each for each in changes if each.attribute.lifetime == "campaign")
    return [each for each in lasting if seen.sees(each.holder, each.attribute)]


def _changes(game: Game, start: int, events: Sequence[Event] = ()) -> Iterator[Change]:
    """Those that matter to players, since this place in the journal."""
    book, first = game.book, dict[tuple[object, str], Value]()
    by_slot = {each.slot: each for each in (UNIVERSAL["name"], *book.every_attribute())}
    scoring, score = getattr(book.roles.get("scoring"), "name", None), book.roles.get("score")
    scores = [each.arguments for each in events if isinstance(each, Happened) and each.event == scoring]
    for holder, slot, old in game.world.journal[start:]:
        first.setdefault((holder, slot), old)
    for (holder, slot), old in first.items():
        attribute = by_slot.get(slot)
        if not (attribute and isinstance(holder, Thing) and attribute.origin in (None, *game.opened)):
            continue
        new = getattr(holder, slot)
        is_counted = holder.kind == "player" and (attribute.type == NUMBER or attribute.is_secret)
        is_kept = holder.kind not in (GAME, "packet") and attribute.lifetime == "campaign"
        is_shown = attribute.sign or attribute in (book.roles.get("strength"), score)
        matters = is_shown or ((is_counted or is_kept) and not is_bookkeeping(book, attribute))
        if matters and (old or None) != (new or None):
            reasons = {why: None for who, _, why, *_ in scores if who is holder and attribute is score}
            yield Change(holder, attribute, old, new, [*reasons])


def in_words(changes: Sequence[Change], mover: Thing | None = None) -> list[str]:
    """Things that change alike share one text. The mover and the game go unnamed."""
    alike: dict[str, list[Thing]] = {}
    for holder in dict.fromkeys(each.holder for each in changes):
        text = with_commas([_worded(each) for each in changes if each.holder is holder])
        alike.setdefault(text, []).append(holder)
    unnamed = [(GAME, GAME)], mover and [(mover.kind, mover.id)]
    return [
        text
        if [(each.kind, each.id) for each in holders] in unnamed
        else Sentence("{label}: {text}", label=shown((*holders,)), text=text)
        for text, holders in alike.items()
    ]


def _worded(change: Change) -> str:
    _, attribute, old, new, reasons = change
    name = joined([attribute.sign, attribute.word.replace("_", " ")])
    if attribute.type.is_list and attribute.is_secret:
        old, new = len(old or ()), len(new)
    elif attribute.type.is_list:
        new = tuple(each for each in new if each not in (old or ()))
    if type(new) is int:
        why = Sentence("({detail})", detail=with_commas(reasons)) if reasons else ""
        return joined([name, Sentence("{change:+}", change=new - (old or 0)), why])
    if attribute.word == "name":
        return Sentence("once {name}", name=old)
    if not new:
        return Sentence("loses {what}", what=name)
    return name if new is True else Sentence("{name} {value}", name=name, value=shown(new))
