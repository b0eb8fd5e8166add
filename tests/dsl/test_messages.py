"""A message keeps its code and arguments, and nothing depends on its English."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from riskctl.dsl.support import limits
from riskctl.dsl.support.errors import SUGGESTION, InputError, Problem, Source, Span, nearest
from riskctl.dsl.support.messages import (
    Message,
    Sentence,
    counted,
    escape_braces,
    fill,
    joined,
    split_at_holes,
)
from riskctl.dsl.support.text import listing, with_article
from riskctl.engine.box import loading
from riskctl.engine.box.sealed import SealedPackets


def test_a_message_is_its_english_and_its_parts():
    message = Message("too_many", "At most {limit:,} {things}.", limit=2000, things="cards")
    for each in (message, pickle.loads(pickle.dumps(message))):
        assert each == "At most 2,000 cards."
        assert (each.code, each.arguments) == ("too_many", {"limit": 2000, "things": "cards"})


@given(st.text("{}a:!"))
def test_text_with_braces_stays_text(text):
    assert Sentence("`{word}`", word=text) == f"`{text}`"
    assert fill(escape_braces(text), {}) == text


def test_a_suggestion_of_a_sealed_packet_is_dropped_however_it_is_worded():
    sealed = SealedPackets(loading.pack(), known=["golden_age"])
    notes = [Message(SUGGESTION, "Perhaps {name}?", name=name) for name in ("missiles", "golden_age")]
    problem = Problem(Message("unknown_thing", "No such packet."), None, tuple(notes))
    assert sealed.without_suggestions(problem).notes == ("Perhaps golden_age?",)


def test_words_are_listed_counted_and_joined():
    assert [listing([*"abc"][:size]) for size in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert (listing(["a", "b"], "or"), joined(["a", "", "b"])) == ("a or b", "a b")
    assert [counted(n, "{count} die", "{count} dice") for n in range(3)] == ["0 dice", "1 die", "2 dice"]
    assert (with_article("event"), with_article("value")) == ("an event", "a value")
    assert split_at_holes("{{a}} {b} c {d}.") == (["{a} ", " c ", "."], ["b", "d"])


def test_a_suggestion_is_a_near_word_or_else_the_shortest_that_holds_it():
    known = ["income", "round_limit", "limit_of_all_things"]
    meant = [nearest(word, known) for word in ("incmoe", "limit", "li", "zebra", "income")]
    assert meant == ["income", "round_limit", None, None, None]


def test_an_error_keeps_its_own_place_and_gathers_notes():
    source = Source("a.rules", "one\ntwo three\n")
    two, three = Span(source, 4, 7), Span(source, 8, 13)
    (problem,) = InputError("odd", "Odd.", advice=["A.", ""]).at(three).at(two).noting("B.").problems
    assert (str(problem.span), problem.notes) == ("a.rules:2:5", ("A.", "B."))
    assert (str(two), two.whole_line, two.to(three).text) == ("a.rules:2:1", "two three", "two three")


def test_a_limit_may_be_reached_and_not_passed():
    limits.enforce(3, 3, "too_many", "At most {limit}.")
    with pytest.raises(InputError, match="At most 3"):
        limits.enforce(3, 4, "too_many", "At most {limit}.")
