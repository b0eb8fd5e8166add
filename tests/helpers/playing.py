"""What the tests of `riskctl play` share: a piped sitting, and a table at a real terminal."""

import os
import re
import textwrap

import pexpect

from riskctl.engine.campaign import Campaign
from support import AT_THE_BORDER, COMMAND, riskctl

TWO = "players alice bob\nseed 1\n"
BORDER = TWO + AT_THE_BORDER
_CODES = re.compile(r"\x1b(\[[0-9;?]*[ -/]*[A-Za-z]|[=>])")
_PRIVATE = re.compile(r"\x1b\[\?1049h(.*?)\x1b\[\?1049l", re.DOTALL)


class Sittings:
    """One campaign file, played through a pipe."""

    def __init__(self, path):
        self.path = path

    def __call__(self, *parts, flags=()):
        lines = "\n".join(textwrap.dedent(part) for part in parts)
        result = riskctl("play", "--campaign", self.path, *flags, stdin=lines)
        assert result.status == 0, result.err
        return result

    @property
    def game(self):
        return Campaign.read(self.path).game

    @property
    def record(self):
        return list(self.game.record.lines())

    def get(self, name, word):
        world = self.game.world
        return world.get(world.by_name("player", name) or world.by_name("territory", name), word)


def plain(text):
    return _CODES.sub("", text).replace("\xa0", " ")


class Terminal:
    """`riskctl play` in a process of its own, on a terminal of 140 by 50."""

    def __init__(self, *flags, command=("play",), **environment):
        variables = {**os.environ, "TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"}
        variables = {
            name: value for name, value in variables.items() if name not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        arguments = [*COMMAND[1:], *command, *map(str, flags)]
        self.child = pexpect.spawn(
            COMMAND[0], arguments, env=variables | environment, dimensions=(50, 140), encoding="utf-8"
        )
        self.child.delaybeforesend = None
        self.raw = ""
        self._seen = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    def sees(self, text):
        """Waits for a text, and gives all that came up to it."""
        while (found := plain(self.raw).find(text, self._seen)) < 0:
            try:
                self.raw += self.child.read_nonblocking(100_000, timeout=60)
            except (pexpect.TIMEOUT, pexpect.EOF):
                raise AssertionError(f"No {text!r} in:\n{plain(self.raw)[self._seen :]}") from None
        start, self._seen = self._seen, found + len(text)
        return plain(self.raw)[start : self._seen]

    def types(self, keys, *then):
        self.child.send(keys)
        return "".join(self.sees(text) for text in then)

    def enters(self, line, *then):
        return self.types(line + "\r", *then)

    def leaves(self, keys="\x04"):
        self.types(keys, "Saved in")
        self.child.expect(pexpect.EOF)
        self.child.close()
        return self.child.exitstatus

    @property
    def shared(self):
        """All that was ever written outside the private screen."""
        return plain(_PRIVATE.sub("", self.raw))

    @property
    def private(self):
        return plain("".join(_PRIVATE.findall(self.raw)))
