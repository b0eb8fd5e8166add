"""The questions about what was drawn, spent or changed on a real board. They come from the rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from ...dsl.rulebook import GAME
from ...dsl.support.errors import InputError
from ...dsl.support.messages import Sentence
from ...dsl.terms import Attribute
from ...dsl.transcript import Typed, words_of
from ...dsl.types import FLAG, NUMBER, PLAYER
from ..game.commands import Change
from ..game.notation import read_values
from ..machine.things import Thing, show
from ..views.view import View
from .real_board import RealBoardGame
from .short_forms import read_named


@dataclass(frozen=True)
class PlayQuestion:
    """An empty answer leaves things as they are."""

    words: str
    tip: str
    take: Callable[[str], None]
    repeats: bool = False


def questions_about_play(board: RealBoardGame) -> Iterator[PlayQuestion]:
    roles = board.game.book.roles
    for attribute in board.facts.asked_for:
        if attribute.form == "deck":
            yield from _about_a_deck(board, attribute)
        elif attribute is roles.get("owner"):
            yield from (_about_places(board, player) for player in board.game.players)
        elif attribute.holder == GAME:
            yield _about_one(board, board.game.world.root, attribute)
        elif attribute.holder != PLAYER.name:
            yield _about_a_kind(board, attribute)
        elif (
            attribute.type == NUMBER
            and attribute.lifetime == "campaign"
            and board.facts.is_only_spent(attribute)
        ):
            yield from _about_spending(board, attribute)
        else:
            yield from (_about_one(board, player, attribute) for player in board.game.players)


def _plain(word: str) -> str:
    return word.replace("_", " ")


def _about_a_deck(board: RealBoardGame, deck: Attribute) -> Iterator[PlayQuestion]:
    if getattr(board.game.world.root, deck.slot):
        if figure := board.figure_on(deck):
            tip = Sentence(
                "Type the {figure} on each, such as `1 3`. Enter: none.", figure=_plain(figure.word)
            )
        else:
            tip = Sentence("Type their names. Enter: none.")
        words = Sentence("Which of the {deck} were drawn?", deck=_plain(deck.word))
        yield PlayQuestion(words, tip, lambda text: board.draw(deck, words_of(Typed(text))))


def _about_places(board: RealBoardGame, player: Thing) -> PlayQuestion:
    kind = str(board.game.book.roles["place"])
    return PlayQuestion(
        Sentence("What did {player} hold at the end?", player=player.name),
        Sentence("Type each {kind}. Enter: leave it out.", kind=_plain(kind)),
        lambda text: board.give_places(player, read_named(board.game, kind, words_of(Typed(text)))),
    )


def _about_spending(board: RealBoardGame, attribute: Attribute) -> Iterator[PlayQuestion]:
    def spend(player: Thing, text: str) -> None:
        had, spent = (
            getattr(player, attribute.slot),
            read_values(board.game.world, NUMBER, words_of(Typed(text))),
        )
        if len(spent) != 1 or not 0 <= spent[0] <= had:
            raise InputError("out_of_range", "Type a number from 0 to {most}.", most=had)
        board.set(Change(player, attribute.word, had - spent[0]))

    for player in board.game.players:
        if getattr(player, attribute.slot) > 0:
            words = Sentence(
                "How many {what} did {player} spend?", what=_plain(attribute.word), player=player.name
            )
            yield PlayQuestion(words, Sentence("Enter: none."), partial(spend, player))


def _about_one(board: RealBoardGame, holder: Thing, attribute: Attribute) -> PlayQuestion:
    what, is_the_games = _plain(attribute.word), holder.kind == GAME
    if is_the_games and attribute.type == NUMBER:
        words = Sentence('At the end, what was the count for "{what}"?', what=what)
    elif is_the_games:
        words = Sentence("At the end, what was the {what}?", what=what)
    elif attribute.type == NUMBER:
        words = Sentence("How many {what} did {player} have at the end?", player=holder.name, what=what)
    elif attribute.type == FLAG:
        words = Sentence("At the end, was this true of {player}: {what}?", player=holder.name, what=what)
    else:
        words = Sentence("At the end, what was {player}'s {what}?", player=holder.name, what=what)
    value = getattr(holder, attribute.slot)
    if not View(board.game, None).sees(holder, attribute):
        tip = Sentence("{meaning} Enter: no change.", meaning=attribute.sentence)
    elif attribute.type == FLAG:
        tip = Sentence(
            "{meaning} Type yes or no. Enter: {value}.",
            meaning=attribute.sentence,
            value="yes" if value else "no",
        )
    else:
        tip = Sentence("{meaning} Enter: {value}.", meaning=attribute.sentence, value=show(value))
    return PlayQuestion(words, tip, partial(board.set_to, [holder], attribute))


def _about_a_kind(board: RealBoardGame, attribute: Attribute) -> PlayQuestion:
    kind, what = _plain(attribute.holder), _plain(attribute.word)

    def take(text: str) -> None:
        names, _, value = text.partition("=")
        if not value and attribute.type != FLAG:
            raise InputError("usage", "Write it as `NAME = VALUE`.")
        things = read_named(board.game, attribute.holder, words_of(Typed(names)))
        board.set_to(things, attribute, value or "true")

    if attribute.type == FLAG:
        tip = Sentence(
            "{meaning} Type each {kind} that got it, or `NAME = no`. Enter: no more.",
            meaning=attribute.sentence,
            kind=kind,
        )
    else:
        tip = Sentence("{meaning} Type `NAME = VALUE`. Enter: no more.", meaning=attribute.sentence)
    return PlayQuestion(
        Sentence("Did the {what} of any {kind} change?", what=what, kind=kind), tip, take, repeats=True
    )
