"""How long an editor waits for diagnostics after an edit to a 50-line packet.

    python tests/benchmarks/diagnostics.py

It types into the real server, and compares the wait with `riskctl check --games 0` on the same file.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "helpers"))

from lsp_client import Editor
from support import COMMAND, ROOT

LINES = 50
TYPED = "on income: add count(t for t in held(p) if t.star)"


def packet():
    """The longest example that fits, filled up with rules to one line less than `LINES`."""
    texts = [path.read_text(encoding="utf-8") for path in (ROOT / "rules" / "examples").glob("*.rules")]
    lines = max((text.splitlines() for text in texts if text.count("\n") < LINES), key=len)
    lines += [f"on capture: attacker.reserve += {n}" for n in range(LINES - 1 - len(lines))]
    return "\n".join(lines) + "\n"


def seconds(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def measure(label, text):
    with TemporaryDirectory() as folder, Editor() as editor:
        path = Path(folder, "packet.rules").resolve()
        path.write_text(text + TYPED, encoding="utf-8")
        command = [*COMMAND, "check", "--games", "0", path]
        check = min(seconds(subprocess.run, command, check=True, capture_output=True) for _ in range(3))
        editor.open(path, text)
        waits = [seconds(editor.edit, path, text + TYPED[:end]) for end in range(1, len(TYPED) + 1)]
        assert editor.edit(path, text + TYPED[:-1]), "a missing bracket must be reported"
    median, slowest = statistics.median(waits), max(waits)
    print(f"{label}, {len(waits)} keystrokes: median {median * 1000:.0f} ms, slowest {slowest * 1000:.0f} ms")
    print(f"riskctl check --games 0: {check * 1000:.0f} ms, which is {check / median:.1f} times the median")


def main():
    text = packet()
    assert "opens at once" in text
    measure("A house rule", text)
    # This kind is checked twice: as it is while sealed, and as it is once open.
    measure("A sealed packet", text.replace("opens at once", "opens on capture if to.star"))


if __name__ == "__main__":
    main()
