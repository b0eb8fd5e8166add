"""The examples of the README and the manual work, page by page in one scratch folder.

| Fence | What must hold |
|---|---|
| `rules` | It is a sound packet on the legacy rules, or a sound body of one. |
| `game` | It is a transcript that holds. |
| `python` | It runs, with the names of the page's earlier blocks. |
| `console` | Each `$` line succeeds, or fails if it ends `# fails`, and prints the lines under it. |

In printed lines `...` stands for anything. A block of any fence whose first line is `# FILENAME` is
written to the folder for later blocks.
"""

import re
import shlex
import shutil
import subprocess
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

from riskctl.dsl.packets import packets_in
from riskctl.dsl.sources import Bundle
from riskctl.dsl.support.errors import RiskctlError
from riskctl.engine.box import loading
from support import COMMAND, ROOT, riskctl, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w./-]+\.\w+)\n")
NEEDS_A_SHELL = re.compile(r"[|<>;&$*`~]")


class Block(NamedTuple):
    fence: str
    text: str
    where: str


def blocks(page):
    text = page.read_text(encoding="utf-8")
    for found in FENCED.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        yield Block(found[2], textwrap.dedent(found[3]), f"{page.name}:{line}")


def try_page(page):
    """Tries every block, in the current folder."""
    packets, names = {}, {}
    todo = list(blocks(page))
    while todo:
        block = todo.pop(0)
        named = FILE_NAME.match(block.text)
        path = Path(named[1] if named else f".example.{block.fence}")
        if named or block.fence in ("rules", "game"):
            has_comments = path.suffix in (".rules", ".game", ".toml")
            write(path, block.text if has_comments else block.text.partition("\n")[2])
        if block.fence == "rules":
            if named and not is_packet(block):
                # A rule set, a map or a part of one: what uses it is its test.
                word = path.parent.name or path.stem
                assert any(word in later.text for later in todo), f"{block.where}: nothing uses {path}"
            else:
                try_packet(block, path, packets)
        elif block.fence == "game":
            status, _, errors = riskctl("run", path)
            assert status == 0, f"{block.where}\n{errors}"
        elif block.fence == "python":
            exec(compile(block.text, block.where, "exec"), names)
        elif block.fence == "console":
            try_commands(block)
        if not named:
            path.unlink(missing_ok=True)


def is_packet(block):
    return re.search(r"^packet (?!has )", block.text, re.MULTILINE)


def try_packet(block, path, earlier):
    """A packet may need one that stands above it on the page."""
    if not is_packet(block):
        write(path, f"packet example\n  opens at once\n{block.text}")
    try:
        legacy = loading.find_rules("legacy")
        own = {packet.name: packet for packet in packets_in(Bundle.read(path))}
        earlier |= own
        wanted = list(own.values())
        for packet in wanted:
            needed = (earlier.get(name.text) for name in packet.needs)
            wanted += [each for each in needed if each and each not in wanted]
        box = loading.fill(legacy, [*loading.own_packets(legacy), *wanted])
        for name in own:
            box.program(box.way_to(name))
    except RiskctlError as failure:
        problems = "\n".join(f"{problem.span}: {problem.message}" for problem in failure.problems)
        raise AssertionError(f"{block.where}\n{problems}") from None


def try_commands(block):
    before, *sessions = re.split(r"^\$ ", block.text.replace("\\\n", " "), flags=re.MULTILINE)
    assert not before.strip(), f"{block.where}: a console block starts with `$ `"
    for session in sessions:
        command, *shown = session.splitlines()
        status, printed = execute(command)
        context = f"{block.where}: $ {command}\n{printed}"
        assert "Traceback" not in printed, context
        assert (status != 0) == command.endswith("# fails"), f"exit status {status} at {context}"
        lines = [" ".join(line.split()) for line in printed.splitlines()]
        for line in filter(None, (" ".join(line.split()) for line in shown)):
            pattern = ".*".join(re.escape(part.strip()) for part in line.split("..."))
            assert any(re.fullmatch(pattern, each) for each in lines), f"no `{line}` at {context}"


def execute(command):
    program, *arguments = shlex.split(command, comments=True)
    if program == "riskctl" and not NEEDS_A_SHELL.search(command):
        status, out, err = riskctl(*arguments)
        return status, out + err
    script = f'riskctl() {{ {shlex.join(COMMAND)} "$@"; }}\n{command}'
    done = subprocess.run(["sh", "-c", script], input="", capture_output=True, encoding="utf-8", timeout=300)
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "rules", tmp_path / "rules")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_work(page, scratch):
    try_page(page)


@pytest.mark.slow
@pytest.mark.parametrize(
    "example",
    [
        "```rules\non incom\n  add 1\n```",
        "```rules\n# unused.rules\nkind omen\n```",
        "```game\nplayers ann bob\nexpect round == 2\n```",
        "```console\n$ riskctl run nowhere.game\n```",
        "```console\n$ riskctl --version  # fails\n```",
        "```console\n$ echo players ann bob | riskctl run -\n2 passed, ...\n```",
    ],
)
def test_a_wrong_example_is_caught(example, scratch):
    with pytest.raises(AssertionError, match=r"page\.md:1"):
        try_page(write(scratch / "page.md", example))


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_architecture_names_files_that_exist():
    files = [
        path.as_posix()
        for folder in ("cli", "dsl", "engine", "rules", "tests")
        for path in (ROOT / folder).rglob("*")
    ]
    named = re.findall(r"`([\w/]+\.(?:py|js|rules))`", prose(ROOT / "docs" / "architecture.md"))
    assert named
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []
