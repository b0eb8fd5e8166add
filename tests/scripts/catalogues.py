"""Brings the shipped catalogues up to date, and lists what has no translation yet.

python tests/scripts/catalogues.py
"""

import ast
import json
import re
import sys
from pathlib import Path

from riskctl.cli.locale import rule_texts
from riskctl.cli.locale.catalogue import MOVE, NAME
from riskctl.cli.locale.choice import languages
from riskctl.cli.locale.language import ENGLISH, FOLDER
from riskctl.cli.locale.rule_texts import Original, originals
from riskctl.cli.terminal.command_list import COMMANDS
from riskctl.dsl.support.errors import Source
from riskctl.dsl.support.messages import split_at_holes
from riskctl.dsl.syntax.parser import parse
from riskctl.engine.bots.by_name import LEVELS
from riskctl.engine.table.lobby import BOT_NAMES, ORDERS

ROOT = Path(__file__).parents[2]
BOXES = ("legacy", "classic", "saga")

# The code whose messages players read. All other code serves authors, and stays English.
TABLE = (
    *("cli/terminal/*.py", "cli/web/*.py", "cli/reports/campaign_story.py", "cli/reports/odds_chart.py"),
    *("cli/pictures/picture.py", "cli/pictures/text_board.py", "cli/pictures/map_data.py"),
    *(
        "engine/table/*.py",
        "engine/views/*.py",
        "engine/box/sealed.py",
        "engine/machine/*.py",
        "engine/odds/contest.py",
    ),
    *("engine/game/game.py", "engine/game/notation.py", "engine/odds/exact.py", "engine/odds/all_rolls.py"),
    *("engine/campaign/disk.py", "engine/campaign/store.py", "engine/campaign/past_games.py"),
    *("dsl/support/errors.py", "dsl/support/text.py", "dsl/transcript.py", "engine/box/whole_box.py"),
    *("engine/transcript/runner.py", "engine/transcript/header.py", "engine/transcript/statements.py"),
    *("engine/game/effects.py", "engine/game/match.py", "engine/campaign/migrate.py"),
)
RULEBOOK = ("cli/rule_pages/*.py",)
# `campaign record` has no language.
LEFT_OUT = ("record_game.py", "real_board*.py", "stored_values.py", "reference.py")

ERRORS = ("RiskctlError", "InputError", "IllegalMove", "RuleError", "NotYourLine", "StaleRevision")
ERRORS += ("ExpectationFailed",)
# Which arguments of a call are text for players.
CALLS = {
    **dict.fromkeys(("Sentence", "Template", "tr", "worded", "say", "pause", "confirm"), slice(0, 1)),
    **dict.fromkeys(("Message", "Command", *ERRORS), slice(1, 2)),
    "saying": slice(2, None),
    "enforce": slice(3, 4),
}
# Besides the commands and the words of their usages.
FIRST_WORDS = ("exit", "map", "next", "dice", "done", "end_turn", "next_game", "yes", "no")
OTHER_WORDS = (
    *("max", "min", "off", "this", "turn", "game", "new", "q", "yes", "no", "true", "false", "none", "held"),
    *("player", "players", "a_player", "packet", "packets", "a_packet", "phase", "phases", "a_phase"),
    *("number", "numbers", "a_number", "text", "texts", "a_text", "id", "index", "aliases", "opening"),
    *("secret", "newland", *BOXES, "over", "plain", "loose", "actor", "viewer", "it", "name", *ORDERS),
    *(*LEVELS, *BOT_NAMES),
)
# The refusals of the two guards that every action has without writing them.
GATES = (Original("It is {player}'s turn."), Original("`{move}` is not a move of the {phase} phase."))
# How the ids begin of what rules create.
CREATED = (Original("new_continent", NAME), Original("new_territory", NAME))
SCRIPT = (Original("ltr"), Original("0123456789"), Original(", "))
STRING = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
IN_A_SCRIPT = re.compile(rf"\bt\(\s*({STRING})|\bcounted\(\s*[^,]+,\s*({STRING}),\s*({STRING})")


def files(patterns):
    found = (path for pattern in patterns for path in sorted(ROOT.glob(pattern)))
    return [path for path in found if not any(map(path.match, LEFT_OUT))]


def literals(node):
    if isinstance(node, ast.IfExp):
        return [*literals(node.body), *literals(node.orelse)]
    if isinstance(node, ast.Tuple):
        return [text for each in node.elts for text in literals(each)]
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def in_python(source):
    for node in sorted(ast.walk(ast.parse(source)), key=lambda node: getattr(node, "lineno", 0)):
        texts = []
        if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in ("template", "advice"):
            texts = literals(node.value)
        elif isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if name == "counted":
                yield Original(node.args[1].value, plural=node.args[2].value)
            texts = [text for each in node.args[CALLS.get(name, slice(0))] for text in literals(each)]
            texts += [text for each in node.keywords if each.arg == "advice" for text in literals(each.value)]
        yield from (Original(text) for text in texts if re.search("[a-z]", "".join(split_at_holes(text)[0])))


def in_javascript(source):
    for text, one, many in IN_A_SCRIPT.findall(source):
        yield Original(ast.literal_eval(text or one), plural=ast.literal_eval(many) if many else None)


def in_rules(paths):
    """What only bots use is never shown."""
    paths = [path for path in paths if path.name != "bots.rules"]
    return originals(
        each for path in paths for each in parse(str(path), path.read_text("utf-8")).declarations
    )


def typed_words():
    in_usages = [word for each in COMMANDS.values() for word in re.findall(r"\w+", each.usage)[1:]]
    yield from (Original(word, MOVE) for word in (*COMMANDS, *FIRST_WORDS))
    yield from (Original(word.lower(), NAME) for word in (*in_usages, *OTHER_WORDS))


def without(found, *known):
    elsewhere = {each for group in known for each in group}
    return [each for each in found if each not in elsewhere]


def wanted(code):
    """What each catalogue must translate, by its path."""
    table = [
        *SCRIPT,
        *typed_words(),
        *(e for path in files(TABLE) for e in in_python(path.read_text("utf-8"))),
    ]
    rulebook = [each for path in files(RULEBOOK) for each in in_python(path.read_text("utf-8"))]
    page = [e for path in files(["cli/web/static/*.js"]) for e in in_javascript(path.read_text("utf-8"))]
    common = without(
        [*GATES, *CREATED, *in_rules(files(["dsl/prelude.rules", "rules/common/*.rules"]))], table
    )
    catalogues = {
        FOLDER / code / "table.po": table,
        FOLDER / code / "rulebook.po": without(rulebook, table),
        FOLDER / code / "page.po": page,
        ROOT / f"rules/common/common.{code}.po": common,
    }
    shared = [*table, *common]
    for box in BOXES:
        own = without(in_rules(files([f"rules/{box}/**/*.rules"])), shared)
        catalogues[ROOT / f"rules/{box}/main.{code}.po"] = own
        shared += own if box == "legacy" else []
    return catalogues


def updates():
    """Each catalogue with the entries that it lacks, and all that it does not translate."""
    for code in languages():
        for path, found in wanted(code).items() if code != ENGLISH else ():
            before = path.read_text("utf-8") if path.exists() else rule_texts.new_catalogue(code)
            entries, missing = rule_texts.additions(Source(str(path), before), found)
            yield path, before + entries, missing


def main():
    problems = 0
    for path, text, missing in updates():
        path.write_text(text, encoding="utf-8", newline="\n")
        for each in missing:
            print(path.relative_to(ROOT), json.dumps([part for part in each if part], ensure_ascii=False))
        problems += len(missing)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
