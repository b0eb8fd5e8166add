"""What the tests of `riskctl play` share: a piped sitting, and a table at a real terminal."""

import os
import re
import textwrap
import time

import pexpect
import pyte

from riskctl.engine.campaign import Campaign
from support import AT_THE_BORDER, COMMAND, riskctl

TWO = "players alice bob\nseed 1\n"
BORDER = TWO + AT_THE_BORDER
CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"
_CODES = re.compile(r"\x1b(\[[0-9;?]*[ -/]*[A-Za-z]|[=>])")
_ROWS, _COLUMNS = 50, 140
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
    """`riskctl play` in a process of its own, on a terminal."""

    def __init__(self, *flags, command=(*COMMAND, "play"), **environment):
        variables = {**os.environ, "TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"}
        variables = {
            name: value for name, value in variables.items() if name not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        program, *arguments = map(str, (*command, *flags))
        self.child = pexpect.spawn(
            program, arguments, env=variables | environment, dimensions=(_ROWS, _COLUMNS), encoding="utf-8"
        )
        self.child.delaybeforesend = None
        self.raw = ""
        self._seen = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    def _read_until(self, is_there, what):
        deadline = time.monotonic() + 120
        while not is_there():
            try:
                self.raw += self.child.read_nonblocking(100_000, timeout=0.05)
            except (pexpect.TIMEOUT, pexpect.EOF) as silence:
                if isinstance(silence, pexpect.EOF) or time.monotonic() > deadline:
                    raise AssertionError(f"No {what!r} in:\n{plain(self.raw)[self._seen :]}") from None

    def sees(self, text):
        """Waits for a text to be written, and gives all that came up to it."""
        self._read_until(lambda: text in plain(self.raw)[self._seen :], text)
        start, self._seen = self._seen, plain(self.raw).index(text, self._seen) + len(text)
        return plain(self.raw)[start : self._seen]

    def is_editing(self, text):
        """Waits for a text at the end of the cursor's line, which is written in pieces."""
        screen = pyte.Screen(_COLUMNS, _ROWS)
        stream, fed = pyte.Stream(screen), 0

        def is_there():
            nonlocal fed
            stream.feed(self.raw[fed:])
            fed = len(self.raw)
            return screen.display[screen.cursor.y].rstrip().endswith(text)

        self._read_until(is_there, text)

    def _is_at_a_prompt(self):
        import termios

        _, _, _, local_modes, *_ = termios.tcgetattr(self.child.child_fd)
        return not local_modes & termios.ISIG

    def types(self, keys, *then):
        if CTRL_C in keys:  # Between two prompts it is a signal, and means something else.
            self._read_until(self._is_at_a_prompt, "prompt")
        self.child.send(keys)
        return "".join(self.sees(text) for text in then)

    def enters(self, line, *then):
        return self.types(line + "\r", *then)

    def leaves(self, keys=CTRL_D):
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
