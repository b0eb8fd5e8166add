"""Errors and flags as every command has them."""

from riskctl.cli import output, progress
from riskctl.cli.flags import packet_words
from riskctl.cli.output import problem_lines
from riskctl.dsl.support.errors import Source, Span, warning
from support import riskctl, write


def test_a_problem_has_its_place_a_caret_under_wide_letters_and_its_notes():
    span = Span(Source("a.game", "end\nclaim 東京 peru\n"), 13, 17)
    assert problem_lines(warning("odd", "{what} is odd.", span, "Try\x1b again.", what="This")) == [
        "a.game:2:10: warning: This is odd.",
        "    claim 東京 peru",
        "               ^^^^",
        "  Try\ufffd again.",
    ]


def test_commas_part_packets_but_not_the_name_of_a_file(tmp_path):
    file = str(write(tmp_path / "a,b.rules", ""))
    assert packet_words(["fog, teams,", file]) == ["fog", "teams", file]


def test_a_list_after_a_flag_ends_at_a_number():
    status, out, _ = riskctl("odds", "--packets", "fog", "none", 1, 2)
    assert (status, out.startswith("1 against 2")) == (0, True)


def test_long_work_shows_progress_and_output_wipes_it(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_TICK", 0.02)
    monkeypatch.setattr(progress, "_PATIENCE", 0.02)
    shown = ""
    with progress.showing_progress():
        while "Working" not in shown:
            shown += capsys.readouterr().err
        output.complain("Done")
    assert capsys.readouterr().err.partition("Done")[0].endswith(" " * 20 + "\r")
