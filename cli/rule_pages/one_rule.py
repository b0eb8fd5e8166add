"""One name of the rules: what it does, its source, and how a packet amends it."""

from collections.abc import Iterator

from ...dsl import terms as t
from ...dsl.support.errors import InputError, did_you_mean
from ...dsl.support.messages import Sentence
from ...dsl.support.text import name_key, with_article
from ...dsl.terms import UNIVERSAL, Attribute, Rule
from ...dsl.types import FLAG, NUMBER
from ...engine.game.game import Game
from ...engine.game.notation import typed_as
from ...engine.views.citations import quoted
from .book import entries, packet_page
from .document import ENTRY, ITEM, Block, markdown, noun
from .entries import rule_entry
from .guide import sections as guide_sections
from .known_rules import KnownRules
from .reference import given_names, later_names, typed

_EXAMPLE_STEPS = {
    "action": 'my_guard: require CONDITION else "Why not."',
    "answer": 'my_guard: require CONDITION else "Why not."',
    "always": 'my_test: require CONDITION else "What is wrong."',
    "event": 'my_step: say "Something happens."',
    "phase": 'my_step: say "Something happens."',
}


def knows(rules: KnownRules, name: str) -> bool:
    try:
        return bool(page(rules, name, for_authors=False))
    except InputError:
        return False


def page(rules: KnownRules, name: str, for_authors: bool = True) -> list[str]:
    """All that goes by a name. Without `for_authors` it is help for a player: no source, and no advice."""
    key = ".".join(name_key(word) for word in name.partition("(")[0].split("."))
    sections = [
        [
            *markdown([rule_entry(rules, rule, in_full=True).block]),
            *(_for_authors(rules, rule, step) if for_authors else ()),
        ]
        for rule, step in _rules_called(rules, key)
    ]
    sections += [
        markdown([entry.block]) for entry in entries(rules) if (entry.name, entry.form) == (key, "kind")
    ]
    if key in rules.opened:
        sections.append(packet_page(rules, key))
    sections = sections or list(_things_called(rules, key))
    if not sections:
        known = [name for rule in rules.book.every_rule() for name in _names(rule)]
        advice = did_you_mean(
            key, [*known, *rules.book.things, *rules.opened], Sentence("`riskctl rules` lists them all.")
        )
        raise InputError(
            "unknown_name", "Nothing in these rules is called `{name}`.", name=name, advice=advice
        )
    return [line for section in sections for line in ("", *section)][1:]


def _names(rule: Rule) -> dict[str, str | None]:
    """The names that lead to a rule, each with the step that it points at."""
    own = [rule.name, *([rule.word] if isinstance(rule, Attribute) else [])]
    own += [f"phase_{rule.name}"] if rule.form == "phase" else []
    steps = rule.draft.steps if rule.draft else []
    return dict.fromkeys(own) | {f"{name}.{step.name}": step.name for name in own for step in steps}


def _rules_called(rules: KnownRules, key: str) -> list[tuple[Rule, str | None]]:
    return [(rule, _names(rule)[key]) for rule in rules.book.every_rule() if key in _names(rule)]


def _things_called(rules: KnownRules, key: str) -> Iterator[list[str]]:
    for kind, ids in rules.book.things.items():
        if key in ids and kind != "packet":
            thing = t.Named(kind, key)
            attributes = [*UNIVERSAL.values(), *rules.book.attributes.get(kind, {}).values()]
            facts = [
                Block(f"`{each.word}`:", rules.in_words(values[thing]), bullet=ITEM)
                for each in attributes
                if thing in (values := rules.facts(each))
            ]
            yield markdown([Block(f"`{key}`:", noun(with_article(kind)), facts, ENTRY)])


def _for_authors(rules: KnownRules, rule: Rule, step: str | None) -> Iterator[str]:
    assert rule.draft
    yield from ("", "#### Source")
    written = [] if rule in rules.book.openings.values() else [rule.draft.declared.span]
    for span in (*written, *(each.span for each in rules.amendments(rule))):
        packet = rules.author(span)
        yield f"{span.source.name}:{span.line}" + (f", in the packet `{packet}`" if packet else "")
        yield from quoted(span)
    if not rule.repealed and rule not in rules.book.openings.values():
        yield from ("", "#### To amend it")
        yield from _names_in_scope(rules, rule)
        yield from (f"     | {line}" for line in _examples(rules, rule, step))


def _names_in_scope(rules: KnownRules, rule: Rule) -> Iterator[str]:
    if rule.form in ("setting", "deck"):
        return
    names = given_names(rules.book, rule)
    lines = [f"Its steps see {typed(names)}."] if names else []
    lines += [
        f"After `{step.name}` they also see {typed(new)}." for step, new in later_names(rule).items() if new
    ]
    if rule.draft and (steps := [f"`{step.name}`" for step in rule.draft.steps if not step.repealed]):
        lines.append(f"A packet can replace or repeal each of: {', '.join(steps)}.")
    yield from markdown([Block(text=" ".join(lines))])


def _examples(rules: KnownRules, rule: Rule, chosen: str | None) -> Iterator[str]:
    assert rule.draft
    address = rules.address(rule)
    steps = [step.name for step in rule.draft.steps if not (step.unwritten or step.repealed)]
    in_play = {each.site.step.name for each in (*rule.steps, *rule.clauses_of("require", "until", "seen if"))}
    step = chosen or next((name for name in reversed(steps) if name in in_play), None)
    if rule.form not in ("setting", "deck"):
        fallback = {NUMBER: "add 1", FLAG: "becomes false"}.get(rule.type, "becomes VALUE")
        yield f"on {address}{f' before {step}' if chosen else ''}"
        yield "  " + _EXAMPLE_STEPS.get(rule.form, f"my_step: {fallback} if CONDITION")
    if rule.form == "action":
        yield f"on {address} in ANOTHER_PHASE"
    if rule.result:
        yield f"replace {address} = VALUE"
    yield from (f"replace {address}.{local.name} = DEFAULT" for local, default in rule.parameters if default)
    if step:
        yield f"replace {address}.{step}: NEW_STEP"
        yield f"repeal {address}.{step}"
    if not rule.result:
        yield f"repeal {address}"
    if rule.form == "setting":
        yield f"# For one game, a transcript can say: option {address}=VALUE"


def help_on(game: Game, name: str, in_brief: bool = False) -> list[str]:
    """The page for a game in play. It says nothing about a sealed packet.

    With `in_brief`, a move is told as in the players' guide, with no formulas.
    """
    rules = KnownRules.of(game)
    called = _rules_called(rules, name_key(name))
    moves = [rule for rule, _ in called if rule.form in ("action", "answer")]
    if in_brief and moves and all(_is_true_to_its_sentence(rule) for rule in moves):
        items = (item for section in guide_sections(rules) for item in section["items"])
        told = [item for item in items if moves[0].name in (each.split(".")[0] for each in item["about"])]
        under = [Block(text=item["text"], bullet=ITEM) for item in told]
        return markdown(Block(f"`{typed_as(rules.book, rule)}`:", rule.sentence, under) for rule in moves)
    return page(rules, name, for_authors=False)


def _is_true_to_its_sentence(move: Rule) -> bool:
    """No packet has replaced or repealed a part of it, or added one without words."""
    assert move.draft
    changed = (
        step.amended_by or (step.origin != move.origin and not step.sentence) for step in move.draft.steps
    )
    return bool(move.sentence) and not (move.draft.amended_by or any(changed))
