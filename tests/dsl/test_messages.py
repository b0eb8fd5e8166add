"""A message keeps its code and arguments, and nothing depends on its English."""

import pickle

from hypothesis import given
from hypothesis import strategies as st

from riskctl.dsl.support.errors import SUGGESTION, Problem
from riskctl.dsl.support.messages import Message, Sentence, escape_braces, fill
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
