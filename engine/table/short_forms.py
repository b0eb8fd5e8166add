"""Short forms at the prompt: beginnings of words, `max` and `min`, `done`, and a move without its verb."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from ...dsl import terms as t
from ...dsl.support import limits
from ...dsl.support.errors import InputError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import listing, name_key
from ...dsl.terms import Rule
from ...dsl.transcript import Line, Word
from ...dsl.types import NUMBER, Type
from ..game.commands import written
from ..game.flow import Stage
from ..game.game import Game
from ..game.notation import read_move, read_values, verbs
from ..machine.things import Thing, Value
from ..views.move_options import MoveOptions
from ..views.redaction import secrets_of
from .next_move import possible_moves

EXTREMES = {"max": max, "all": max, "min": min}
_MOST_OFFERED = 8
_FILLERS = ("on", "in", "from", "to")
_DONE = ("done", "end_turn", "end_my_turn", "finished", "i'm_done")


def in_full(game: Game, line: Line, commands: Iterable[str] = (), with_secrets: bool = False) -> Line:
    """The line with its short forms spelt out. What it cannot make out is left for the rules to refuse."""
    everything = [*verbs(game), *commands]
    line = _with_signer(game, _with_ending_verb(game, line, everything), everything)
    if line.signer and (players := starting(game.players, [line.signer])) and len(players) == 1:
        line = line._replace(signer=_word_for(players[0], line.signer))
    if line.verb.key not in everything:
        line = _with_verb(game, line, everything)
    if line.verb.key not in verbs(game):
        return line
    try:
        read_move(game, line)
    except InputError:
        return line._replace(words=_arguments(game, _with_number_last(game, line), with_secrets))
    return line


def spelt(line: Line) -> str:
    """A line as text, with its words as they now are."""
    source, words = line.span.source.text, (*filter(None, [line.signer]), line.verb, *line.words)
    text, position = "", words[0].span.start
    in_typed_order = all(one.span.end <= other.span.start for one, other in pairwise(words))
    for word in words:
        gap = source[position : word.span.start] if in_typed_order else " "
        if word is line.verb and line.signer:
            gap = ": "
        text += gap + (word.text if word.sort == "bare" else word.span.text)
        position = word.span.end
    return text.strip()


def read_named(game: Game, kind: str, words: Sequence[Word]) -> list[Thing]:
    """Names of things of one kind, each whole or begun."""
    things: list[Thing] = []
    while words:
        thing, length = _next_thing(game, kind, words, None)
        things.append(thing or read_values(game.world, Type(kind), words)[0])
        words = words[length:]
    return things


def starting(things: Iterable[Thing], words: Sequence[Word]) -> list[Thing]:
    """Those with a name that these words begin, part by part: `w_aus` begins `western_australia`."""
    parts = "_".join(word.key for word in words).split("_")

    def begins(name: str) -> bool:
        whole = name_key(name).split("_")
        return len(parts) <= len(whole) and all(map(str.startswith, whole, parts))

    found = [each for each in things if any(map(begins, (each.id, each.name, *each.aliases)))]
    return [each for each in found if each.id == "_".join(parts)] or found if all(parts) else []


def _with_verb(game: Game, line: Line, everything: list[str]) -> Line:
    word = line.verb
    concession = game.book.roles.get("concession")
    now = [verb.rule for verb, _ in game.open_verbs() if verb.rule is not concession]
    taking = [rule for rule in now if rule.parameters] if game.question else []
    if len(taking) == 1 and _is_value(game, taking[0], word):
        return Line(word._replace(text=taking[0].name, sort="bare"), (word, *line.words), line.signer)
    others = [name for name in everything if name != getattr(concession, "name", None)]
    for names in ([rule.name for rule in now], others):
        found = list(dict.fromkeys(name for name in names if word.key and name.startswith(word.key)))
        if len(found) > 1:
            raise _ambiguous([word], found)
        if found:
            return line._replace(verb=word._replace(text=found[0], sort="bare"))
    return _with_the_only_verb(game, line)


def _with_the_only_verb(game: Game, line: Line) -> Line:
    """`brazil` means `claim brazil` where no other move could take it. Nothing lasting is ever guessed."""
    words = (line.verb, *line.words)
    readings: list[Line] = []
    for options in possible_moves(game) if game.stage is Stage.PLAYING else ():
        rule = options.rule
        if rule.parameters and not options.hidden and not changes_the_campaign(rule):
            reading = Line(line.verb._replace(text=rule.name, sort="bare"), words, line.signer)
            with suppress(InputError):
                reading = reading._replace(words=_arguments(game, _with_number_last(game, reading), False))
                if any(isinstance(each, Thing) for each in read_move(game, reading).arguments):
                    readings.append(reading)
    return readings[0] if len(readings) == 1 else line


def changes_the_campaign(rule: Rule) -> bool:
    return any(isinstance(part, t.Write) and part.attribute.lifetime == "campaign" for part in rule.parts)


def _with_ending_verb(game: Game, line: Line, everything: list[str]) -> Line:
    """`done` and `end turn` mean the one move that does nothing but end the phase."""
    said = "_".join(word.key for word in (line.verb, *line.words))
    if said not in _DONE or said in everything or game.question:
        return line
    ending = [
        each.rule.name
        for each in possible_moves(game)
        if not each.rule.parameters
        and each.rule is not game.book.roles.get("concession")
        and _only_ends(each.rule)
    ]
    return Line(line.verb._replace(text=ending[0]), (), line.signer) if len(ending) == 1 else line


def _only_ends(rule: Rule) -> bool:
    ends = any(
        isinstance(part, t.Apply) and part.function in ("end_phase", "end_turn") for part in rule.parts
    )
    return ends and not any(isinstance(part, t.Write | t.Run) for part in rule.parts)


def _with_signer(game: Game, line: Line, everything: list[str]) -> Line:
    """`bob hold` means `bob: hold` while a question is open."""
    if line.signer or line.verb.key in everything or not (game.question and line.words):
        return line
    is_signed = game.world.by_name("player", line.verb.text) and line.words[0].key in game.question.verbs
    return Line(line.words[0], line.words[1:], line.verb) if is_signed else line


def _with_number_last(game: Game, line: Line) -> Line:
    """`place 3 brazil` means `place brazil 3`, if the move's only number comes last."""
    rule = game.book.rules.get(line.verb.key)
    first, *rest = line.words or (line.verb,)
    takes_number_last = rule and [each for each in rule.locals if each.type == NUMBER] == rule.locals[-1:]
    if not (takes_number_last and rest and (first.number is not None or first.key in EXTREMES)):
        return line
    return line._replace(words=(*(word for word in rest if word.key not in _FILLERS), first))


def _is_value(game: Game, rule: Rule, word: Word) -> bool:
    type = rule.locals[0].type
    if type == NUMBER:
        return word.number is not None or word.key in EXTREMES
    return type.is_thing and game.world.by_name(type.name, word.text) is not None


def _arguments(game: Game, line: Line, with_secrets: bool) -> tuple[Word, ...]:
    name, words = line.verb.key, line.words
    choices = next((each for each in MoveOptions.open(game, with_secrets) if each.rule.name == name), None)
    rules = (game.book.rules.get(name), *game.book.answers)
    rule = choices.rule if choices else next((r for r in rules if r and r.actor and r.name == name), None)
    values: list[Value] = []
    done: list[Word] = []
    for index, local in enumerate(rule.locals if rule else ()):
        if not words or not rule:
            break
        legal = choices.after(values) if choices else None
        value, length = words[0].number if local.type == NUMBER else None, 1
        if local.type == NUMBER and words[0].key in EXTREMES and legal:
            value = EXTREMES[words[0].key](legal)
        elif (
            local.type == NUMBER
            and words[0].key in EXTREMES
            and name in secrets_of(game.book).sealed
            and not with_secrets
        ):
            return _arguments(game, line, with_secrets=True)  # The number is not shown again.
        elif local.type.is_thing:
            spare = sum(not each.default for each in rule.parameters[index + 1 :])
            value, length = _next_thing(game, local.type.name, words[: max(1, len(words) - spare)], legal)
        if value is None:
            break
        values.append(value)
        done.append(_word_for(value, words[0]._replace(span=words[0].span.to(words[length - 1].span))))
        words = words[length:]
    return (*done, *words)


def _next_thing(
    game: Game, kind: str, words: Sequence[Word], legal: Sequence[Thing] | None
) -> tuple[Thing | None, int]:
    """The longest reading wins. Of one length: a whole name, then the start of a legal one, then of any."""
    for length in range(min(len(words), limits.WORDS_IN_A_NAME), 0, -1):
        run = words[:length]
        if whole := game.world.by_name(kind, " ".join(word.text for word in run)):
            return whole, length
        if kind == "packet":  # A beginning would give a sealed one's name away.
            continue
        found = starting(legal or (), run) or starting(game.world.every(kind), run)
        if len(found) > 1:
            raise _ambiguous(run, [written(each) for each in found])
        if found:
            return found[0], length
    return None, 1


def _word_for(value: Value, typed: Word) -> Word:
    return Word(value.id if isinstance(value, Thing) else str(value), typed.span)


def _ambiguous(words: Sequence[Word], meanings: list[str]) -> InputError:
    span = words[0].span.to(words[-1].span)
    more = (
        [Sentence("{count} more", count=len(meanings) - _MOST_OFFERED)]
        if len(meanings) > _MOST_OFFERED
        else []
    )
    offered = listing([*(f"`{each}`" for each in meanings[:_MOST_OFFERED]), *more], "or")
    return InputError("ambiguous", "`{word}` could be {offered}.", word=span.text, offered=offered, at=span)
