"""Each folder keeps to its job."""

import ast
import re
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from support import ROOT

LAYERS = ("dsl", "engine", "cli")  # Each may import only those before it.
ENGINE_FOLDERS = (  # The same holds for these.
    *("compiler", "machine", "box", "game", "views", "bots", "explain", "transcript"),
    *("api", "checking", "odds", "simulation", "campaign", "table"),
)
WORDS_OF_RISK = re.compile(
    r"arm(y|ies)|continents?|attack\w*|territor(y|ies)|battles?|defen[cs]es?|defend\w*|reinforce\w*"
    r"|fortif\w+|blitz\w*|missions?|missiles?|conquer\w*|occupy"
)


def sources(*folders):
    return [path for folder in folders for path in sorted((ROOT / folder).rglob("*.py"))]


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def module_of(path):
    return ".".join(["riskctl", *path.relative_to(ROOT).with_suffix("").parts]).removesuffix(".__init__")


def imports(path):
    package = ".".join(["riskctl", *path.parent.relative_to(ROOT).parts])
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    own = [(path, name) for path in sources(layer) for name in imports(path) if name.startswith("riskctl.")]
    assert own
    assert [(path.name, name) for path, name in own if name.split(".")[1] not in allowed] == []


def test_the_engines_folders_import_in_one_order():
    assert {path.parent.name for path in ROOT.glob("engine/*/__init__.py")} == set(ENGINE_FOLDERS)
    backwards = [
        (f"{folder}/{path.name}", name)
        for index, folder in enumerate(ENGINE_FOLDERS, 1)
        for path in sources(f"engine/{folder}")
        for name in imports(path)
        if name.startswith("riskctl.engine.") and name.split(".")[2] not in ENGINE_FOLDERS[:index]
    ]
    assert backwards == []


def test_no_files_import_each_other():
    """Imports inside functions count, and so do those that are only for types."""
    modules = {module_of(path): path for path in sources(*LAYERS)}
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports(path)} - {module}
        for module, path in modules.items()
    }
    assert "riskctl.engine.game.flow" in graph["riskctl.engine.game.game"]
    TopologicalSorter(graph).prepare()


def test_the_engine_holds_no_word_of_risk():
    found = {
        (path.name, word)
        for path in sources("engine")
        for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", path.read_text(encoding="utf-8"))
        if WORDS_OF_RISK.fullmatch(word.lower())
    }
    assert found == set()


def test_only_the_commands_print():
    for path in sources("dsl", "engine"):
        used = {ast.unparse(node) for node in nodes(path) if isinstance(node, ast.Name | ast.Attribute)}
        if path.name == "lineup.py":  # It sends what a user's bot prints to standard error.
            used.remove("sys.stderr")
        assert not used & {"print", "input", "sys.stdout", "sys.stderr"}, path
        assert not {name.split(".")[0] for name in imports(path)} & {
            "typer",
            "click",
            "rich",
            "prompt_toolkit",
        }


def test_the_rules_hold_no_python():
    assert sources("rules") == []


def test_the_project_file_lists_every_package_and_kind_of_data():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    found = {".".join(["riskctl", *path.parent.relative_to(ROOT).parts]) for path in sources(*LAYERS)}
    assert set(setup["packages"]) == found | {"riskctl.rules"}
    files = [path for folder in (*LAYERS, "rules") for path in (ROOT / folder).rglob("*.*") if path.is_file()]
    kinds = {f"**/*{path.suffix}" for path in files if path.suffix not in (".py", ".pyc", "")}
    assert kinds <= set(setup["package-data"]["*"])
