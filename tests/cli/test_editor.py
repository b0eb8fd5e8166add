"""The language server. In the texts here, `|` marks the cursor."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol.types import Position, Range

from lsp_client import Editor
from riskctl.cli.editor import colours, diagnostics, lookup, transcript_file
from riskctl.cli.editor.document import Document
from riskctl.cli.editor.rule_file import RuleFile
from riskctl.cli.highlight import tokens
from riskctl.dsl.sources import SHIPPED, intercepting
from riskctl.dsl.support.errors import Problem, Source, Span
from riskctl.dsl.support.messages import Message
from riskctl.engine.transcript.runner import TranscriptRunner
from support import write

CLASH = "player has missiles: number = 1"  # A sealed packet has this name.
HEAD = "packet toll\n  opens at once\n"
BORDER = (
    "players ana bo\ngiven territory owner=bo armies=1\ngiven brazil owner=ana armies=5\nstart attack ana\n"
)


def utf_16(text):
    return len(text.encode("utf-16-le")) // 2


def unsaved(folder, text):
    """A document that is on no disk, and the cursor in it."""
    is_transcript = text.startswith("players")
    lines = text.partition("|")[0].split("\n")
    document = Document(
        folder / ("toll.game" if is_transcript else "toll.rules"), text.replace("|", ""), utf_16
    )
    return document, Position(len(lines) - 1, utf_16(lines[-1]))


def reading(document):
    return intercepting(lambda path: document.source.text.encode() if path == document.path else None)


def look_up(function, folder, text):
    document, cursor = unsaved(folder, text)
    with reading(document):
        return function(document, cursor, "legacy")


@pytest.mark.parametrize(
    ("text", "offered", "absent"),
    [
        (HEAD + "on inc|", "income capture defend", "peru count"),
        (HEAD + "repeal income.|", "minimum from_continents", "income adjacent"),
        (HEAD + "on attack before |", "adjacent own_turn", "minimum"),
        (HEAD + "replace territory.|", "armies", "reserve wall"),
        (HEAD + "on capture\n  to.|", "armies owner name", "reserve"),
        (HEAD + "on income\n  add count(t for t in held(p) if t.|", "star", "reserve"),
        (HEAD + "on capture\n  let x = first(to.neighbours)\n  x.owner.|", "reserve", "armies"),
        (HEAD + 'action raid(land: territory) in attack\n  say "{|', "land actor round count", "missiles_of"),
        (HEAD + 'on attack: say "The inc|', "", "income"),
        (HEAD + "kind clan\nclan reds\n  on income: add p.|", "reserve", "armies"),
        (HEAD + "# on inc|", "", "income"),
        (HEAD + "  needs missiles\non income: add p.|", "missiles", "wall"),
        (BORDER + "|", "attack defend expect", "income"),
        (BORDER + "ana: fortify brazil |", "peru", "income"),
        (BORDER + "refuse attack brazil japan because |", "adjacent timing", "peru"),
        (BORDER + "expect ana.|", "reserve", "armies missiles"),
        (BORDER + "nonsense\nopen missiles\nexpect ana.|", "missiles", "armies"),
        ("players ana bo\noption |", "points_to_win", "round"),
        ("players ana bo\nrules tic_tac_toe\nmark |", "a1", "peru"),
    ],
)
def test_completion(tmp_path, text, offered, absent):
    labels = {item.label for item in look_up(lookup.completions, tmp_path, text)}
    assert labels >= set(offered.split())
    assert not labels & set(absent.split())


@pytest.mark.parametrize(
    ("text", "sentence", "file"),
    [
        (HEAD + "on inc|ome: add 1", "The armies that a player receives", "turn.rules"),
        (HEAD + "repeal phase att|ack", "Any number of attacks", "turn.rules"),
        (HEAD + "on income after mini|mum: add 1", "Never fewer than the minimum", "turn.rules"),
        (HEAD + "on income: add p.legacy_po|ints", "Points to spend", "ending.rules"),
        (HEAD + '"A <b>toll</b>."\nvalue rate = 1\non income: add ra|te', r"A \<b\>toll", "toll.rules"),
        (BORDER + "fort|ify brazil peru 1", "Move armies between", "turn.rules"),
        (BORDER + "expect per|u.star", "territory peru", "world.rules"),
    ],
)
def test_hover_and_definition(tmp_path, text, sentence, file):
    assert sentence in look_up(lookup.hover, tmp_path, text).contents.value
    assert look_up(lookup.definition, tmp_path, text).source.name.endswith(file)


def problems(document):
    with reading(document):
        if document.is_transcript:
            return transcript_file.problems(document.source)
        return RuleFile(document.path, "legacy").problems(thorough=False)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (HEAD + "repeal incme.minimum", HEAD + "repeal income.minimum"),
        (HEAD + "on income: add p.resrve", HEAD + "on income: add p.reserve"),
        (HEAD + 'on capture: say "🎲\u200f {to.armis}"', HEAD + 'on capture: say "🎲\u200f {to.armies}"'),
        (HEAD + "on (\r\non incom: add 1\r\n", HEAD + "on (\r\non income: add 1\r\n"),
        (BORDER + "attack brazil North Afrika 2", BORDER + "attack brazil north_africa 2"),
        (BORDER + "atack brazil peru", BORDER + "attack brazil peru"),
    ],
)
def test_a_quick_fix_replaces_only_the_wrong_name(tmp_path, wrong, right):
    document, _ = unsaved(tmp_path, wrong)
    (fix,) = [fix for each in diagnostics.findings(document, problems(document), None) for fix in each.fixes]
    lines = wrong.split("\n")
    line = lines[fix.range.start.line].encode("utf-16-le")
    line = (
        line[: 2 * fix.range.start.character]
        + fix.new_text.encode("utf-16-le")
        + line[2 * fix.range.end.character :]
    )
    lines[fix.range.start.line] = line.decode("utf-16-le")
    assert "\n".join(lines) == right


@pytest.mark.slow
def test_a_part_of_a_rule_set_is_checked_with_the_rest():
    path = (SHIPPED / "legacy" / "points.rules").resolve()
    text = path.read_text(encoding="utf-8")
    assert problems(Document(path, text, utf_16)) == []
    assert [each.code for each in problems(Document(path, text + "on incom: add 1", utf_16))] == [
        "unknown_rule"
    ]


def test_files_nearby_are_found(tmp_path):
    write(tmp_path / "first.rules", "packet first\n  opens at once\nsetting rate = 1\non income: add rate")
    write(tmp_path / "whole.rules", 'packet whole\n  opens at once\n  needs first\nuse "toll.rules"')
    write(tmp_path / "toll.rules", "")
    assert problems(unsaved(tmp_path, "on income: add rate")[0]) == []


def test_a_packet_goes_with_the_rule_set_of_its_transcript(tmp_path):
    document, _ = unsaved(tmp_path, HEAD + "on mark: require spot != b2")
    assert problems(document)
    write(tmp_path / "toll.game", "rules tic_tac_toe")
    assert problems(document) == []


def coloured(folder, text):
    document, _ = unsaved(folder, text)
    data, line, column, found = colours.semantic_tokens(document).data, 0, 0, {}
    for down, right, length, type, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right if down else column + right
        found[document.lines[line][column : column + length]] = colours.LEGEND.token_types[type]
    return found


def test_highlighting(tmp_path):
    assert coloured(tmp_path, 'on capture  # if\n  toll: say "if" if first(to.star) > 1') == {
        "on": "keyword",
        "# if": "comment",
        "toll": "type",
        "say": "keyword",
        '"if"': "string",
        "if": "keyword",
        "first": "function",
        ".star": "property",
        "1": "number",
    }
    assert coloured(tmp_path, "players ana first\nrefuse ana: end because timing") == {
        "players": "keyword",
        "refuse": "keyword",
        "end": "function",
        "because": "keyword",
    }


@pytest.mark.slow
@settings(max_examples=25)
@given(st.data())
def test_no_half_typed_text_breaks_the_server(tmp_path, data):
    file = data.draw(st.sampled_from(sorted((SHIPPED / "examples").glob("[a-b]*.*"))))
    text = file.read_text(encoding="utf-8")
    start = data.draw(st.integers(0, len(text)))
    typed = data.draw(st.text(' .("{:\n\r\t\u200f\u2028🎲پa', max_size=3))
    edited = text[:start] + typed + text[start + data.draw(st.integers(0, 30)) :]
    document = Document(tmp_path / file.name, edited, utf_16)
    cursor = document.position(min(start + len(typed), len(document.source.text)))
    for each in diagnostics.findings(document, problems(document), lambda span: None):
        assert each.diagnostic.range.start <= each.diagnostic.range.end
        assert each.diagnostic.range.end.character <= utf_16(document.lines[each.diagnostic.range.end.line])
    with reading(document):
        for function in (lookup.completions, lookup.hover, lookup.definition):
            function(document, cursor, "legacy")
    assert min(colours.semantic_tokens(document).data, default=0) >= 0


@pytest.mark.slow
def test_a_session(tmp_path):
    rules, game = write(tmp_path / "toll.rules", HEAD + "on income: add 1"), tmp_path / "toll.game"
    with Editor() as editor:
        (found,) = editor.open(rules, HEAD + "on incom: add 1")
        assert found["range"] == {"start": {"line": 2, "character": 3}, "end": {"line": 2, "character": 8}}
        (fix,) = editor.ask_about(rules, "codeAction", range=found["range"], context={"diagnostics": []})
        assert fix["edit"]["changes"][rules.as_uri()] == [{"range": found["range"], "newText": "income"}]

        (found,) = editor.open(game, "packets ./toll.rules\n" + BORDER + "expect income(ana) == 5")
        assert found["relatedInformation"][0]["location"]["uri"] == rules.as_uri()
        assert editor.edit(rules, HEAD + "on income: add 2") == []
        assert editor.diagnostics(game) == []

        position = {"line": 2, "character": 5}
        assert editor.ask_about(rules, "definition", position=position)["uri"].endswith("common/turn.rules")
        assert "receives" in editor.ask_about(rules, "hover", position=position)["contents"]["value"]
        assert "income" in [
            each["label"] for each in editor.ask_about(rules, "completion", position=position)
        ]
        assert editor.ask_about(rules, "semanticTokens/full")["data"]
    assert editor.process.returncode == 0


@pytest.mark.slow
def test_a_clash_with_another_packet_shows_when_the_typing_stops(tmp_path):
    rules = write(tmp_path / "toll.rules", HEAD + CLASH)
    with Editor() as editor:
        assert editor.open(rules, HEAD + CLASH) == []
        assert len(editor.diagnostics(rules)) == 1


def test_a_buffer_that_is_no_file_stands_for_no_other(tmp_path):
    part = write(tmp_path / "part.rules", "value toll = 1")
    with Editor("--rules", "tic_tac_toe") as editor:
        assert editor.open(f"git:{part.as_posix()}?HEAD", "value toll = ") != []
        assert editor.open(tmp_path / "toll.rules", HEAD + 'use "part.rules"\non mark: say "{toll}"') == []
        assert editor.open("untitled:One", HEAD) == []
        assert editor.open("untitled:Two", HEAD + "on nothing: stop") != []
        assert editor.edit("untitled:One", HEAD + "\n") == []


@pytest.mark.slow
def test_a_used_file_that_is_fixed_outside_the_editor_takes_its_error_away(tmp_path):
    rules, part = tmp_path / "toll.rules", write(tmp_path / "parts" / "part.rules", "on incom: add 1")
    with Editor() as editor:
        assert len(editor.open(rules, HEAD + 'use "parts/part.rules"')) == 1
        time.sleep(4)  # The thorough check is over.
        write(part, "on income: add 1")
        assert editor.diagnostics(rules) == []


def test_a_cancelled_check_tries_no_more_pairs(tmp_path):
    file = RuleFile(write(tmp_path / "toll.rules", HEAD + CLASH), "legacy")
    file.cancel()
    assert file.problems(thorough=True) == []


@pytest.mark.parametrize(
    ("line", "keywords"),
    [
        ('box "Saga" for "15 games"', ["box", "for"]),
        ('say "{to}" to to.owner', ["say", "to"]),
        ("to.armies = round for 2 rounds", ["for", "rounds"]),
        ('ask p in player "Who?" in secret', ["ask", "in", "in", "secret"]),
        ('ask p in player "Who?" until one speaks', ["ask", "in", "until", "one speaks"]),
        ("let box = secret + rounds + one", ["let"]),
    ],
)
def test_a_word_that_may_be_a_name_is_a_keyword_only_in_its_own_place(line, keywords):
    assert [line[start:end] for sort, start, end in tokens(line) if sort == "keyword"] == keywords


def campaign_of(games, last_line=""):
    game = "autoplay 1000\nexpect game_number == {}\ndice 6\nnext game\n"
    head = "packets all ./toll.rules\nplayers ana bo\noption round_limit=2\nseed 3\n"
    return head + "".join(game.format(number + 1) for number in range(games)) + last_line


def test_an_edit_replays_only_from_its_own_game_on_and_finds_the_same(tmp_path, monkeypatch):
    write(tmp_path / "toll.rules", HEAD + "on income: add 1")
    fed, feed = [], TranscriptRunner.feed
    monkeypatch.setattr(
        TranscriptRunner, "feed", lambda self, line: (fed.append(line.span.line), feed(self, line))
    )

    def found(text):
        fed.clear()
        source = Source(str(tmp_path / "a.game"), text)
        return [(each.span.line, each.message, *each.notes) for each in transcript_file.problems(source)]

    wrong = campaign_of(3, "autoplay 3\nexpect [armies_of(p) + p.wins for p in player] == [0]")
    whole = found(wrong)
    assert (min(fed), len(whole)) == (1, 4)
    assert (found(wrong), min(fed)) == (whole, 16)
    assert (found(wrong.replace("== 2", "== 9"))[-1][0], min(fed)) == (10, 8)
    assert found(wrong) == whole


def test_earlier_games_are_played_again_when_their_rules_change(tmp_path):
    rules, game = write(tmp_path / "toll.rules", HEAD + "value toll = 1"), tmp_path / "a.game"
    text = campaign_of(1, "expect toll == 2").replace("dice 6\n", "")
    with Editor() as editor:
        assert len(editor.open(game, text)) == 1
        write(rules, HEAD + "value toll = 1 + 1")
        assert editor.edit(game, text + "\n") == []


def test_a_problem_is_underlined_in_its_place_and_only_an_error_is_brought_from_another_file(tmp_path):
    document, _ = unsaved(tmp_path, HEAD + 'use "part.rules"')
    here, there = Span(document.source, 7, 11), Span(Source(str(tmp_path / "part.rules"), "\noops"), 1, 5)
    found = [
        Problem(Message.of("odd", "It is odd."), span=span, warning=is_warning)
        for span in (here, there)
        for is_warning in (False, True)
    ]
    shown = [each.diagnostic for each in diagnostics.findings(document, found, lambda span: None)]
    name, mention = Range(Position(0, 7), Position(0, 11)), Range(Position(2, 5), Position(2, 15))
    assert [(each.range, each.severity.name, each.message) for each in shown] == [
        (name, "Error", "It is odd."),
        (name, "Warning", "It is odd."),
        (mention, "Error", "part.rules:2: It is odd."),
    ]


def test_the_definition_of_a_path_is_its_file(tmp_path):
    write(tmp_path / "one.rules", "value one = 1")
    two = write(tmp_path / "two.rules", "value two = 2")
    found = look_up(lookup.definition, tmp_path, "players ana bo\npackets one.rules t|wo.rules")
    assert found.source.name == str(two)
