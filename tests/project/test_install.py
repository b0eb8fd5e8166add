"""Installed away from the checkout, the command works and adds one name to site-packages."""

import os
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import distributions

import pytest

from support import AT_THE_BORDER, ROOT, riskctl

pytestmark = pytest.mark.slow

SHIPPED = ("cli", "dsl", "engine", "rules", "pyproject.toml", "README.md")
GAME = f"players alice bob\n{AT_THE_BORDER}\ndice 6 6 6  1\nattack alaska kamchatka\noccupy 3\n"


def run(*command, folder, stdin=""):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GIT_"))
    }
    done = subprocess.run(command, cwd=folder, env=environment, input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_of_the_checkout(folder):
    """Building writes beside the source, so it is done on a copy."""
    folder.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


def wheel(source):
    run(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--quiet",
        "--no-deps",
        "--wheel-dir",
        "dist",
        ".",
        folder=source,
    )
    return next((source / "dist").glob("*.whl"))


def git_url(source):
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "All"]):
        run("git", *command, folder=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_runs_and_plays(package, tmp_path):
    requirement = package(copy_of_the_checkout(tmp_path / "source"))
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv, folder=tmp_path)
    pip = (sys.executable, "-m", "pip", "--python", venv / "bin" / "python")
    run(*pip, "install", "--quiet", "--no-compile", requirement, folder=tmp_path)
    shutil.rmtree(tmp_path / "source")

    (installed,) = distributions(
        name="riskctl", path=[str(path) for path in venv.glob("lib/*/site-packages")]
    )
    names = {file.parts[0] for file in installed.files} - {"..", f"riskctl-{installed.version}.dist-info"}
    assert names == {"riskctl"}

    command = venv / "bin" / "riskctl"
    assert run(command, "--version", folder=tmp_path) == f"riskctl {installed.version}\n"
    checked = GAME + "expect kamchatka.owner == alice\n"
    assert run(command, "run", "-", folder=tmp_path, stdin=checked) == "1 passed, 0 failed\n"
    assert "alice captures Kamchatka" in run(command, "play", folder=tmp_path, stdin=GAME)

    assert riskctl("new", tmp_path / "made" / "rails", "--box").status == 0
    assert riskctl("box", "pack", tmp_path / "made" / "rails", "-o", tmp_path / "sent.box").status == 0
    run(command, "box", "add", "sent.box", folder=tmp_path)
    game = "rules rails\nplayers ana bo\nautoplay 100\nexpect tunnel.opened\n"
    assert run(command, "run", "-", folder=tmp_path, stdin=game) == "1 passed, 0 failed\n"


def test_the_source_distribution_holds_all_that_the_tests_need(tmp_path):
    source = copy_of_the_checkout(tmp_path / "source")
    for name in ("tests", "docs", ".ci"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("node_modules"))
    run(sys.executable, "-m", "build", "--sdist", folder=source)
    with tarfile.open(next((source / "dist").glob("*.tar.gz"))) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()}
    needed = {
        path.relative_to(source).as_posix()
        for folder in ("cli", "dsl", "engine", "rules", "tests", "docs")
        for path in (source / folder).rglob("*.*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert needed - packed == set()
