"""The players' guide as it reads now: the lines that the rule files give it, and what they leave out."""

from collections.abc import Iterator
from typing import NamedTuple

from ...dsl import terms as t
from ...dsl.rulebook import Rulebook
from ...dsl.support.errors import RuleError
from ...dsl.support.messages import Sentence
from ...dsl.support.text import title
from ...dsl.types import NUMBER, PLAYER
from ..game.formulas import evaluate
from ..game.game import Game
from ..machine.things import Value


class Line(NamedTuple):
    section: str
    text: str  # What stands before a colon in its first sentence is its label.
    about: tuple[str, ...] = ()  # The names of the rules and steps that it describes.
    packet: str | None = None  # Whose words these are.
    sign: str = ""


def guide(game: Game) -> list[Line]:
    """In its order. It is the same for every viewer, and tells no secret and nothing that is sealed."""
    book, known = game.book, (None, *game.opened)
    signs = {each.name: each.sign for each in book.every_attribute() if each.sign}
    lines: list[Line] = []
    for section, step, texts in book.guide:
        about = tuple(".".join(path.words) for path in step.about)
        if (packet := step.amended_by or step.origin) in known:
            own = None if step.body else book.amended.packets[step.name]
            said = [_labelled(own.title, own.text)] if own else _in_public(game, texts)
            sign = signs.get(about[0], "") if about else ""
            lines += [Line(section.name, text, about, packet, sign) for text in said or ()]
    # A sign whose line has gone has lost its meaning, but a move can still be made.
    steps = (step for section in book.amended.guide for step in section.steps)
    told = book.described | {".".join(path.words) for step in steps for path in step.about} & {*signs}
    for section, rule in _moves_and_signs(book):
        if rule.name not in told and rule.origin in known:
            told.add(rule.name)
            text = _labelled(title(rule.name.rpartition(".")[2]), rule.sentence)
            lines.append(Line(section, text, (rule.name,), rule.origin, signs.get(rule.name, "")))
    order = [section.name for section in book.amended.guide]
    return sorted(lines, key=lambda line: order.index(line.section))


def is_bookkeeping(book: Rulebook, attribute: t.Attribute) -> bool:
    """A file that writes lines of the guide says in them which of its attributes matter to players."""
    is_left_out = not (attribute.sign or attribute.name in book.described)
    is_guided = bool(attribute.span and attribute.span.source.name in book.guided_files)
    return (is_guided and is_left_out) or attribute.origin in book.amended.repealed_packets


def figures(book: Rulebook) -> list[t.Rule]:
    """The numbers of one player that the guide to a turn is about."""
    named = {path.words[0] for line in book.guide if line.section.name == "turn" for path in line.step.about}
    values = (each for each in book.of_form("value") if each.name in named)
    return [each for each in values if each.type == NUMBER and [it.type for it in each.locals] == [PLAYER]]


def _in_public(game: Game, term: t.Term) -> Value:
    """None if it rests on a secret, or cannot be worked out now."""
    runtime = game.runtime
    before, runtime.viewer = runtime.viewer, None
    try:
        value = evaluate(game, term, redacted=True)
        return None if runtime.hit_a_secret else value
    except RuleError:
        return None
    finally:
        runtime.viewer = before


def _labelled(label: str, text: str) -> str:
    return Sentence("{label}: {text}", label=label, text=text) if text else label


def _moves_and_signs(book: Rulebook) -> Iterator[tuple[str, t.Rule]]:
    """Without the answers that only decline, and those that were given once, as a packet opened."""
    past = {part for opening in book.openings.values() for part in opening.parts if isinstance(part, t.Rule)}
    answers = [each for each in book.answers if each not in past and (each.locals or not each.is_default)]
    for rule in (*book.of_form("action"), *answers, *(each for each in book.every_attribute() if each.sign)):
        if not rule.repealed and rule.origin not in book.amended.repealed_packets:
            yield "signs" if isinstance(rule, t.Attribute) else "moves", rule
