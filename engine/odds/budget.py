"""How much work one question about odds may take. It is counted, so every machine gives up alike."""

from __future__ import annotations

from ...dsl.support.errors import RuleError

MOST_WORK = 100_000_000

# What each piece of work costs, roughly in proportion to its time.
RUN = 400
STEP = 3
DIE = 10
OUTCOME = 25
REGION = 4


class TooIntricate(RuleError):
    def __init__(self) -> None:
        advice = "`riskctl simulate` can show what these rules do."
        template = "There are too many ways for this to go to work out its odds."
        super().__init__("odds_limit", template, advice=advice)


class Budget:
    def __init__(self) -> None:
        self._left = MOST_WORK

    def spend(self, work: int) -> None:
        self.require(work)
        self._left -= work

    def require(self, work: int) -> None:
        if work > self._left:
            raise TooIntricate
