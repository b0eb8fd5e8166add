"""What people bring to the language from prose and from other languages, and what to write instead."""

from __future__ import annotations

from typing import NamedTuple


class Habit(NamedTuple):
    """A way of writing a line. In its words, `{0}` is what the pattern matched, and `{1}` its first group."""

    pattern: str
    message: str
    advice: str


_START = r"(?:^ *|(?<=: ))"  # Of a statement.
_THING = r"[\w.]+(?:\([^()]*\))?(?:\.\w+)*"
_NOT_A_STEP = "Only declarations stand at the margin."
_IN_A_RULE = "Indent it under a rule that says when, such as `on turn_start`."
_BY_PLACE = "Write the values alone, in their order."

# The first that fits the place of the slip is taken. Each sees a line in lower case, with texts as dots.
HABITS = [
    Habit(*habit)
    for habit in (
        # Marks
        (r"(?:^ *| {2,})(?://|/\*|--|;).*", "This is not a comment.", "A comment starts with `#`."),
        (r'^ *"""?.*|.*"""?$', "A sentence stays on one line.", "Put each of its lines in quotes of its own."),
        (r"(\w+)['’]s (\w+)", "A dot says whose something is.", "Write `{1}.{2}`."),
        (r"['‘`]([^'’`]*)['’`]?", "Text goes in double quotes.", 'Write "{1}".'),
        (r"[{}]", "Braces stand only in text.", "A block is indented, and a list goes in `[ ]`."),
        (r";", "A line holds one statement.", "Give each a line of its own."),
        (r"&&?", "There is no `{0}`.", "Write `and`."),
        (r"\|\|?", "There is no `{0}`.", "Write `or`."),
        (r"=>|≥", "There is no `{0}`.", "Write `>=`."),
        (r"=<|≤", "There is no `{0}`.", "Write `<=`."),
        (r"<>|≠|=/=|!==", "There is no `{0}`.", "Write `!=`."),
        (r"===", "There is no `{0}`.", "Write `==`."),
        (r"!(?!=)", "There is no `!`.", "Write `not`."),
        (r"//", "There is no `//`.", "Write `/`, which rounds down. A comment starts with `#`."),
        (r"\*\*|\^", "There is no `{0}`.", "Multiply, as in `n * n`."),
        (r"(THING)([-+])\2", "There is no `{2}{2}`.", "Write `{1} {2}= 1`."),
        (r"(THING) *([*/%])= *(.+)", "There is no `{2}=`.", "Write `{1} = {1} {2} ({3})`."),
        (r"\d*\.\d+", "Numbers are whole.", "For one and a half times `n`, write `n * 3 / 2`."),
        (r"(\d+) *%(?= *$| of\b)", "There are no percentages.", "Write `n * {1} / 100`."),
        (r"(\d{1,3}),(\d{3})\b", "A number has no commas.", "Write `{1}{2}`."),
        (r"\b\d+d(\d+)\b", "Dice are rolled with `roll`.", "For two, write `sum(roll([{1}, {1}]))`."),
        (r"(\d+) +to +(\w+)(?= *[,):]| *$)", "A range is written with dots.", "Write `{1} .. {2}`."),
        # Declarations
        (r"^(?:def|function|rule) +(\w+).*", "A rule starts with what it is.", "Write `value {1}(...)` to work something out, `event {1}(...)` to change the game, or `action {1}(...)` for a move."),
        (r"^(?:when|whenever|after|before|upon) +(\w+).*", "A rule is added to with `on`.", "Write `on {1}`."),
        (r"^(?:remove|delete|disable|cancel) +([\w.]+)", "A rule is taken out with `repeal`.", "Write `repeal {1}`."),
        (r"^(?:change|override|modify|amend) +([\w.]+).*", "A rule is changed with `replace`.", "Write `replace {1}`."),
        (r"^(?:set +|option +|replace +)?(\w+)(?: *[=:] *| +to +| +with +| +)(-?\d+)$", "A setting is changed with `replace` and `=`.", "Write `replace {1} = {2}`. For a new one, write `setting {1} = {2}`."),
        (r"^replace +([\w.]+) +(?:with|by) +(.+)", "The new words follow a colon.", "Write `replace {1}: {2}`."),
        (r"^repeal +([\w.]+) *,.*", "Each `repeal` takes out one rule.", "Give each a line of its own."),
        (r"^(?:let|var) +(\w+).*", _NOT_A_STEP, "To keep something, write `game has {1}: number`."),
        (r"^(\w+)\.(\w+) *= *(.+)", _NOT_A_STEP, f"{_IN_A_RULE} For a fact, write `given {{1}}: {{2}} = {{3}}`."),
        (r"^(?:THING *[-+]?=|THING\(|(?:if|for|else|say|require|add|ask)\b).*", _NOT_A_STEP, _IN_A_RULE),
        (r"\bon +(\w+) *\(.*?\)", "`on` takes no parentheses: it sees the names of the rule.", "Write `on {1}`. `riskctl rules {1}` shows its names."),
        (r"^on +([\w.]+) +(?:if|when) +([^:]+)", "A condition goes on the steps, not on the `on` line.", "Under `on {1}`, indent `if {2}`."),
        (r"^on +(?:the +)?(start|end) +of +(?:\w+ +)?(turn|round|game)", "An event has a name of one word.", "Write `on {2}_{1}`."),
        (r"^((?:on|replace) +[\w.]+) +((?:add|subtract|at|becomes|require|say)\b.*)", "A colon is missing.", "Write `{1}: {2}`."),
        (r'^packet +(\w+(?:[- ]+\w+)+)', "A packet's name is one word.", "Join its parts with `_`. A title in quotes may follow."),
        (r"^packet +\w+ *(?:\"\.*\")? *:", "The `packet` line has no colon.", "Take it out."),
        (r"^ *opens +(?:if|when|after|at(?! +once)).*", "A packet opens on an event.", "Write `opens on EVENT if ...`, as in `opens on game_end if game_number == 2`, or `opens at once`."),
        (r"^ *open +((?:on|at)\b.*)", "The word is `opens`.", "Write `opens {1}`."),
        (r"^(?:each +|every +|the +|an? +)?(\w+) +(?:have|has +an?) +(\w+).*|^(?:each|every|the|an?) +\w+ +has\b.*", "An attribute is declared with a kind and `has`.", "Such a line looks like this: territory has fort: flag"),
        (r"^ *(\w+) +has +(\w+) *(?:$|=.*|for\b.*)", "What does `{2}` hold?", "Give it a type, as in `{1} has {2}: number` or `{1} has {2}: flag`."),
        (r"(for the \w+) *= *(\S+)", "The start comes before the lifetime.", "Write `= {2} {1}`."),
        (r"(?<=\bhas ).* for +(?!the\b)\w+", "A lifetime follows `for the`.", "It is `turn`, `round`, `game` or `campaign`."),
        (r"\blist(?: *[\[(<](\w*)|$)", "A list says what it holds with `of`.", "Write it as in `list of card`."),
        (r"\) *-> *(\w+)", "A value's type follows a colon.", "Write `): {1}`."),
        (r"^(value\b[^=]*\)|value +\w+) *:$", "A value's colon is for its type.", "Write `{1} = ...`, or take the colon out and indent steps such as `add 1`."),
        (r"(\w+) *: *(\w+ *\.\.[^,)]*)", "A parameter takes a range with `in`.", "Write `{1} in {2}`."),
        (r"\b(?:value|event|action|answer|always) +\w+ *\((?:[^()]*, *)?(\w+) *[,)]", "What is `{1}`?", "Give it a type, as in `{1}: player`."),
        (r"^phase +(\w+)(?: +(?!in\b).*)?$", "A phase says which part of the game it is in.", "Write `phase {1} in turn`, `in setup` or `in ending`."),
        # Statements
        (r"\belif\b.*", "There is no `elif`.", "Write `else if`."),
        (r"START(?:return|break|continue|pass)\b.*", "There is no such statement.", "A value changes with `becomes`, and a rule ends early with `stop`."),
        (r"STARTend[ _]+(turn|phase)(?: *$| +if\b)", "This needs its parentheses.", "Write `end_{1}()`."),
        (r"STARTset +(THING) +(?:to|=) +(.+)", "Something is changed with `=`.", "Write `{1} = {2}`."),
        (r"STARTadd +(.+) +to +(THING)$", "Something grows with `+=`.", "Write `{2} += {1}`."),
        (r"START(?:subtract|remove|take) +(.+) +from +(THING)$", "Something shrinks with `-=`.", "Write `{2} -= {1}`."),
        (r"START(THING) *([-+]) *(\w+)$", "This works something out, but changes nothing.", "Write `{1} {2}= {3}`."),
        (r"START(THING) *== *(.+)", "This compares, but changes nothing.", "To change it, write `{1} = {2}`."),
        (r"START(THING)\[.*\]\S* *[-+]?=", "An item of a list cannot be changed in place.", "Name it first, as in `let item = {1}[1]`."),
        (r"([\w.]+)\.(?:append|add|extend|push)\((.*)\)", "A list grows with `+=`.", "Write `{1} += {2}`."),
        (r"([\w.]+)\.(?:remove|pop|discard)\((.*)\)", "A list shrinks with `-=`.", "Write `{1} -= ITEM`."),
        (r"(\w+)\.(\w+)\(", "Nothing takes parentheses after a dot.", "Write `{1}.{2}` for an attribute, or `{2}({1})` for a value or an event."),
        (r"START(?:repeat|do) +(\w+)(?: +times)?", "A loop counts with `for`.", "Write `for i in 1 .. {1}`."),
        (r"START(?:multiply|double|halve|divide)\b.*", "There is no such step.", "Write it with `becomes`, as in `becomes result * 2`."),
        (r"START(?:max|maximum|at most *:) *(\w+)$", "An upper bound is written `at most`.", "Write `at most {1}`."),
        (r"START(?:min|minimum|at least *:) *(\w+)$", "A lower bound is written `at least`.", "Write `at least {1}`."),
        (r"START(?:forbid|deny|prevent|cannot)\b.*", "A move is forbidden with `require`.", 'Write what must hold: require not to.star else "Why not."'),
        (r"\b(add|subtract) +(\w+) +for +(?:each +|every +)?(\w+) +(in\b.*)", "`{1}` takes one number.", "Write `{1} sum({2} for {3} {4})`."),
        (r"\bfor +(?:each|every|all) +(\w+ +in)\b|\bforeach +(\w+ +in)\b", "A loop starts with `for` alone.", "Write it as in `for t in territory`."),
        (r"\bfor +\w+ *, *\w+", "A loop has one name.", "For a number too, write `for i in 1 .. count(LIST)`."),
        (r"\bunless +([^:]+)", "There is no `unless`.", "Write `if not ({1})`."),
        (r" (where|when|whose|provided)\b", "There is no `{1}`.", "Write `if`."),
        (r"STARTif\b.* then\b", "`then` belongs in an expression.", "End the condition with a colon, or indent the steps under it."),
        (r"STARTif\b.*:.* else\b", "`else` starts a line of its own.", "Line it up under its `if`."),
        (r"(\S+) +if +(.+) +else +(?!\")(.+)", "A choice starts with `if`.", "Write `if {2} then {1} else {3}`."),
        (r": +(?:if|for|while)\b.*: +(?:if|for|while)\b.*", "This is too much for one line.", "Indent the inner part on a line of its own."),
        (r"\bsay +f\"", "A text needs no `f` before it.", "Any text shows a value in braces."),
        (r'"\.*" *[+,%] *\w.*', "Texts are not joined.", 'Put the value in braces, as in "{{p}} pays."'),
        (r"\bsay[ (]+(?!\")([^\"()]+)\)?$", "What is said goes in double quotes.", 'Write `say "{1}"`.'),
        (r'\brequire\b.*?(?<!else)[ ,:]+("\.*")', "A guard's reason follows `else`.", "Write `else {1}`."),
        (r'\brequire\b.* else +(?!")(.+)', "A guard's reason goes in double quotes.", 'Write `else "{1}"`.'),
        (r"^ +(\w+(?:[- ]\w+)+|\d\w*):(?<!else:)", "A step's name is one word that starts with a letter.", "Join its parts with `_`."),
        # Expressions
        (r"\bis +not\b|\bisn['’]t\b", "There is no `{0}`.", "Write `!=`."),
        (r"\b(?:is|equals)\b", "There is no `{0}`.", "Write `==`."),
        (r"(THING) *([<>=]=?) *(THING) *([<>=]=|[<>]) *(THING)", "Two things are compared at a time.", "Write `{1} {2} {3} and {3} {4} {5}`."),
        (r"\bin +\(([^()]*,[^()]*)\)", "A list goes in square brackets.", "Write `in [{1}]`."),
        (r"\[\w* *: *[-\w]*\]", "A list cannot be sliced.", "Gather from it, as in `[LIST[i] for i in 2 .. count(LIST)]`."),
        (r"\bkey *=.*|\blambda\b.*", "An order is written `sorted by`.", "For the strongest, write `first(t for t in territory sorted by -t.armies)`."),
        (r"\w\((?:[^()=]*, *)?(\w+) *=(?!=)", "Arguments have no names.", _BY_PLACE),
        (r"\b(?:if|while|require|until|and|or)\b[^:]*(?<![=!<>+-])=(?!=)", "One `=` changes something.", "To compare, write `==`."),
        (r"== +([^\W\d]\w*) +(?!(?:and|or|if|else|then|for|in|sorted)\b)([^\W\d]\w*)", "A name is one word.", 'Join its parts with `_`, or put it in quotes: "{1} {2}".'),
    )
]
HABITS = [each._replace(pattern=each.pattern.replace("START", _START).replace("THING", _THING)) for each in HABITS]

# Names that the language does not have, and what it has in their place.
INSTEAD = {
    **dict.fromkeys(("len", "length", "size"), "Write `count(...)`."),
    **dict.fromkeys(("print", "log", "announce"), 'Write `say "..."`.'),
    **dict.fromkeys(("random", "randint", "dice", "d6"), "Write `roll(6)` for a die, or `pick(LIST)`."),
    **dict.fromkeys(("choice", "choose", "shuffle"), "`pick(LIST)` gives one by chance, and `ask` lets a player choose."),
    **dict.fromkeys(("sorted", "sort"), "Write it as in `[t for t in territory sorted by t.armies]`."),
    **dict.fromkeys(("floor", "ceil"), "`/` rounds down. To round a half up, write `(n + 1) / 2`."),
    **dict.fromkeys(("null", "nil", "nobody"), "Write `none`."),
    **dict.fromkeys(("int", "integer", "float"), "Write `number`."),
    **dict.fromkeys(("bool", "boolean"), "Write `flag`."),
    **dict.fromkeys(("str", "string"), "Write `text`."),
    **dict.fromkeys(("import", "include"), 'A packet sees the rules by itself. `use "FILE"` reads another file.'),
    **dict.fromkeys(("requires", "require", "depends"), "To build on another packet, write `needs NAME`."),
    **dict.fromkeys(("yes", "no"), "Write `true` or `false`."),
    "range": "Write `1 .. 3`, which includes both ends.",
    "game": "The game's own attributes stand alone, as in `round`.",
    "actor": "Only an action has an `actor`. Whose turn it is, is `current`.",
    "self": "Name the one that you mean. Whose turn it is, is `current`.",
}
