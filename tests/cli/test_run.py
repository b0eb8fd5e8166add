"""`riskctl run` does what docs/transcripts.md says."""

import json

import pytest

from support import AT_THE_BORDER, riskctl, write

TWO = "players alice bob\n"
BORDER = TWO + AT_THE_BORDER + "\n"
DEFENDED = TWO + AT_THE_BORDER.replace("start", "given kamchatka armies=3\nstart") + "\n"
STAGING = TWO + "given territory owner=bob armies=1; given alaska owner=alice; "
START = "start attack alice; "
OVER = BORDER + "resign\npass\n"


def run(text, *flags):
    return riskctl("run", *flags, "-", stdin=text.replace("; ", "\n"))


def state(text):
    return json.loads(run(text, "--json").out)["files"][0]["state"]


HOLDS = {
    "comments, but not in quotes": STAGING + '# a; given peru name="No. #1" # b; start attack bob; '
    'expect peru.name == "No. #1"',
    "the header in any order": "seed 3; option round_limit=5; packets none; players a b:red; rules legacy; "
    "expect round_limit == 5 and b.colour == red and a.colour != red and count(packet) == 0",
    "several options": TWO
    + "option points_to_win=12 round_limit=5; expect points_to_win + round_limit == 17",
    "packets by name": TWO + "packets missiles fortunes; expect packet == [missiles, fortunes]",
    "all packets by default": TWO + "expect count(packet) == 5",
    "the attacker's dice first, in any order": DEFENDED + "dice 1 6 2  1 5; attack alaska kamchatka; "
    "expect kamchatka.armies == 1",
    "a draw waits for its own deck": BORDER
    + "draw point_card_30 peru; dice 6 6 6 1; attack alaska kamchatka; "
    "occupy 3; expect alice.hand == [peru]; correct kamchatka armies=9; correct japan envelope=true; "
    "dice 6 6 6 1; attack kamchatka japan; occupy 3; expect alice.points == 3",
    "a refused move takes no dice": BORDER
    + "dice 6 6 6 1; refuse attack alaska peru; attack alaska kamchatka; "
    "expect kamchatka.armies == 0",
    "later lines override": STAGING + f"given peru siam armies=5; given siam armies=7; {START}"
    "expect [congo.armies, peru.armies, siam.armies] == [1, 5, 7]",
    "a kind as a target": STAGING + f"given player points=2; {START}expect bob.points == 2",
    "the game's own attributes": BORDER.replace("start", "given round=3; start") + "expect round == 3",
    "given cards leave their deck": STAGING
    + f"given alice hand=[peru, ural]; {START}expect count(cards) == 46",
    "start attack counts no income": BORDER + "expect alice.reserve == 0 and round == 1 and phase == attack",
    "start reinforce counts it": BORDER.replace("attack", "reinforce") + "expect alice.reserve == 3",
    "staging scores and opens nothing": BORDER + "expect bob.points == 0 and not golden_age.opened",
    "what is not given is blank": BORDER + "expect alice.mission == none and alice.hand == []",
    "a signed move": TWO + "alice: claim peru; refuse alice: claim siam; bob: claim siam",
    "a question with one answer is asked": BORDER + "dice 6 1; attack alaska kamchatka 1; bob: defend 1",
    "an open question bars other moves": BORDER + "dice 6 1; attack alaska kamchatka 1; refuse end; "
    "expect current == alice; occupy 1",
    "a default is taken": DEFENDED + "dice 1 1 1 6 6; attack alaska kamchatka; expect alaska.armies == 4",
    "comments do not take a default": DEFENDED + "dice 1 1 1 6; attack alaska kamchatka; # wait; ; defend 1; "
    "expect alaska.armies == 5",
    "refuse leaves a question open": DEFENDED + "dice 1 1 1 6; attack alaska kamchatka; refuse defend 3; "
    "defend 1; expect alaska.armies == 5",
    "another's signature takes the default": DEFENDED
    + "open missiles; dice 1 1 1 6 5; attack alaska kamchatka; "
    "bob: fire defence; expect alice.missiles == 1 and bob.missiles == 0",
    "an answer after blitz covers one roll": DEFENDED + "dice 1 1 1 6  1 1 6 6; blitz alaska kamchatka 3; "
    "defend 1; expect alaska.armies == 3",
    "open": BORDER + "open missiles; expect missiles.opened and bob.missiles == 1; refuse open missiles",
    "open with facts": BORDER + "refuse open golden_age; open golden_age whole=asia; expect asia.bonus == 8",
    "next game carries on": OVER.replace(TWO, TWO + "option round_limit=5; ") + "next game; "
    "expect game_number == 2 and round_limit == 5 and phase == claim and bob.wins == 1",
    "next game with other players": OVER + "next game; players bob carol; expect bob.seat == 1",
    "checks see secrets": STAGING + f"given bob hand=[peru]; {START}expect bob.hand == [peru]",
    "a territory before its card": TWO + "expect peru in territory and peru.index == 11",
    "refuse of statements": BORDER + "refuse next game; refuse correct alaska armies=0",
    "correct": BORDER + "correct alaska armies=9; expect alaska.armies == 9",
    "finish": BORDER
    + "finish; end; correct bob reserve=0; expect phase == attack; end; expect winner == bob",
}


@pytest.mark.slow
@pytest.mark.parametrize("text", HOLDS.values(), ids=HOLDS)
def test_it_holds(text):
    assert run(text) == (0, "1 passed, 0 failed\n", "")


@pytest.mark.parametrize("text", ["", "# Nothing.\n"])
def test_a_transcript_with_no_statement_fails(text):
    assert riskctl("run", "-", stdin=text) == (2, "0 passed, 1 failed\n", "`<stdin>` has no statement.\n")


# The last line is the one that fails.
FAILS = [
    (1, BORDER + "expect alaska.armies == 5", "the left side is 6, and the right side is 5"),
    (1, BORDER + "attack alaska peru", "The rule `attack.adjacent` forbids it"),
    (1, BORDER + "bob: end", "turn"),
    (1, BORDER + "refuse end", "allow"),
    (1, BORDER + "next game", "not over"),
    (1, BORDER + "dice 6 1; attack alaska kamchatka 1; end", "must first answer with `occupy`"),
    (1, BORDER + "open golden_age", "stays sealed"),
    (1, BORDER + "dice 6 1; attack alaska kamchatka 1; open missiles", "must first answer"),
    (
        1,
        TWO + "given territory owner=bob armies=1; given peru owner=alice armies=0; start attack bob",
        "no army",
    ),
    (1, TWO + "given territory owner=bob armies=1; start attack bob", "holds no territory"),
    (2, BORDER + "atack alaska kamchatka", "Did you mean `attack`?"),
    (2, BORDER + "refuse attack alaska kamchatak", "Did you mean `kamchatka`?"),
    (2, BORDER + "refuse fire attack", "There is no move `fire`"),
    (2, BORDER + "expect bob.missiles == 1", "has no `missiles`"),
    (2, BORDER + "expect alaska.armys == 1", "Did you mean `armies`?"),
    (2, BORDER + "refuse expect true", "`refuse` takes a move"),
    (2, BORDER + "attack alaska", "TO is missing"),
    (2, BORDER + "end now", "one word too many"),
    (2, BORDER + "seed 4", "belongs in the header"),
    (2, BORDER + "given peru armies=2", "`correct`"),
    (2, BORDER + "dice 0", "No die shows `0`"),
    (2, TWO + "given peru armies=1; open missiles", "after `start`"),
    (2, TWO + "option points_to_wn=3", "Did you mean `points_to_win`?"),
    (2, TWO + "packets misiles", "Did you mean `missiles`?"),
    (2, TWO + "rules legasy", "Did you mean `legacy`?"),
    (2, "players a b c d e f", "2 to 5 players"),
    (2, "claim peru", "Nobody is playing"),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "text", "reason"), FAILS, ids=[text[-40:].split("\n")[-1] for _, text, _ in FAILS]
)
def test_it_fails(status, text, reason):
    lines = text.replace("; ", "\n").split("\n")
    result = run(text)
    assert result[:2] == (status, "0 passed, 1 failed\n")
    assert result.err.startswith(f"<stdin>:{len(lines)}:")
    assert f"    {lines[-1]}\n" in result.err
    assert reason in result.err


@pytest.mark.parametrize(
    ("chance", "reason"),
    [("dice 7 1 1 1", "cannot show 7"), ("draw ural; dice 6 6 6 1", "not there to be drawn")],
)
def test_impossible_chance_is_blamed_where_it_was_queued(chance, reason):
    staged = BORDER.replace("start", "given bob hand=[ural]\nstart")
    status, _, errors = run(f"{staged}{chance}; attack alaska kamchatka; occupy 3")
    assert status == 2
    assert errors.startswith(f"<stdin>:{staged.count(chr(10)) + 1}:6: ")
    assert reason in errors


@pytest.mark.parametrize("ending", ["", "; next game; expect phase == claim"])
def test_what_stays_queued_is_dropped_with_a_warning(ending):
    status, _, errors = run(f"{OVER}dice 6; draw peru{ending}")
    assert status == 0
    assert errors.count("warning: This was queued but never used") == 2


def test_the_end_of_the_file_takes_defaults():
    end = state(DEFENDED + "dice 1 1 1 6 6; attack alaska kamchatka")
    assert (end["question"], end["things"]["territory"]["alaska"]["armies"]) == (None, 4)


def test_the_seed_decides_what_is_not_queued():
    def dealt(header):
        return run(f"{header}; {BORDER}correct kamchatka armies=6; blitz alaska kamchatka", "--verbose").out

    assert dealt("") == dealt("seed 0") != dealt("seed 1")


def test_a_file_stops_at_its_first_failure_and_the_run_goes_on(tmp_path):
    write(tmp_path / "a.game", TWO + "expect false\nprint 1")
    write(tmp_path / "deeper" / "b.GAME", TWO + "print 2")
    write(tmp_path / "notes.txt", "not a transcript")
    assert riskctl("run", tmp_path)[:2] == (1, "2 = 2\n1 passed, 1 failed\n")
    assert riskctl("run", tmp_path / "notes.txt", tmp_path)[:2] == (2, "2 = 2\n1 passed, 2 failed\n")


def test_each_file_runs_by_itself(tmp_path):
    path = write(tmp_path / "a.game", BORDER + "expect not missiles.opened\nopen missiles")
    assert riskctl("run", path, path).out == "2 passed, 0 failed\n"


@pytest.mark.slow
def test_paths_are_relative_to_the_transcript(tmp_path):
    write(tmp_path / "my rules" / "rich.rules", "packet rich\n  opens at once\nreplace minimum_income = 9")
    game = write(tmp_path / "a.game", TWO + 'packets all "my rules/rich.rules"\nexpect minimum_income == 9')
    assert riskctl("run", game).status == 0


def test_a_wrong_call(tmp_path):
    assert riskctl("run").status == riskctl("run", "--fast", "-").status == 2
    assert riskctl("run", tmp_path) == (
        2,
        "0 passed, 1 failed\n",
        f"There is no `.game` file under `{tmp_path}`.\n",
    )
    assert "There is no file" in riskctl("run", tmp_path / "a.game").err


def test_a_failed_check_tells_what_led_to_it():
    errors = run(DEFENDED + "dice 1 1 1; attack alaska kamchatka; expect false").err
    assert "Last rolls: 1 1 1 from the file; " in errors
    assert " from the seed." in errors
    assert "Defaults taken: bob: defend 2." in errors


def test_verbose_tells_the_game():
    told = run(BORDER + "dice 6 5 4 1; attack alaska kamchatka; occupy 3", "--verbose").out
    assert "alice attacks Kamchatka from Alaska.\n6 5 4 against 1" in told
    assert "alice captures Kamchatka" in told


def test_json_holds_the_outcome_and_the_state():
    status, out, errors = run(BORDER + "print 1 + 1; dice 6 1; attack alaska kamchatka 1; end", "--json")
    report = json.loads(out)
    (file,) = report.pop("files")
    (problem,) = file["problems"]
    assert (status, report, file["file"], file["status"]) == (1, {"passed": 0, "failed": 1}, "-", 1)
    assert set(problem) == {"file", "line", "column", "severity", "message", "notes"}
    assert (problem["line"], problem["column"], problem["severity"]) == (10, 1, "error")
    assert file["state"]["game"]["current"] == "alice"
    assert file["state"]["things"]["territory"]["kamchatka"]["armies"] == 0
    assert file["state"]["question"] == {"player": "alice", "answers": ["occupy"]}
    assert errors.startswith("1 + 1 = 2\n")
    assert state("fly") is None


def test_a_file_is_read_beside_its_packets_and_the_worst_status_is_the_runs(tmp_path):
    write(tmp_path / "toll.rules", "packet toll\n  opens at once\nvalue rate = 4")
    for name, line in (("a", "expect rate == 5"), ("b", "nonsense"), ("c", "expect rate == 4")):
        write(tmp_path / f"{name}.game", f"rules tic_tac_toe\npackets ./toll.rules\n{TWO}{line}")
    status, out, _ = riskctl("run", tmp_path, "--json")
    assert (status, [each["status"] for each in json.loads(out)["files"]]) == (2, [1, 2, 0])


def test_new_writes_a_packet_under_its_own_name_and_never_over_a_file(tmp_path):
    assert riskctl("new", tmp_path / "ours" / "Toll Roads").status == 0
    rules, game = (tmp_path / "ours" / f"toll_roads.{ending}" for ending in ("rules", "game"))
    assert 'packet toll_roads "Toll Roads"' in rules.read_text(encoding="utf-8")
    assert "toll_roads.rules" in game.read_text(encoding="utf-8")
    rules.unlink()
    assert (riskctl("new", rules).status, rules.exists()) == (2, False)
