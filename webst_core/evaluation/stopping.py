"""When nearly all the wanted texts of a pile have been found.

It is the hypergeometric test of Callaghan and Müller-Hansen, "Statistical stopping criteria for
automated screening in systematic reviews", Systematic Reviews, 2020, on a random sample of the
texts that were still unread.
"""

import math
from bisect import bisect_left
from typing import NamedTuple

from scipy.stats import hypergeom

from webst_core.evaluation.significance import LEVEL

RECALL = 0.95


class Sample(NamedTuple):
    unread: int  # texts, when the sample began
    found_before: int
    drawn: int
    drawn_wanted: int
    found_since: int  # among those unread texts, whether by the sample or by the ranking
    left: int  # unread now

    @property
    def found(self) -> int:
        return self.found_before + self.found_since

    @property
    def most_remaining(self) -> int:
        """With 95% confidence."""
        return max(0, min(self.left, self._most_wanted(self.drawn) - self.found_since))

    @property
    def may_stop(self) -> bool:
        return self.most_remaining <= self._allowed

    @property
    def more_to_draw(self) -> int:
        """Before it may stop, if none of those is wanted."""
        more = range(self.unread - self.drawn + 1)
        most = self.found_since + self._allowed
        needed = bisect_left(more, True, key=lambda n: self._most_wanted(self.drawn + n) <= most)
        return min(needed, self.left)

    @property
    def _allowed(self) -> int:
        """How many may be missed."""
        return math.floor(self.found / RECALL - self.found + 1e-9)

    def _most_wanted(self, drawn: int) -> int:
        """The largest number of them among the unread texts that the sample does not rule out."""
        if not drawn:
            return self.unread

        def is_ruled_out(wanted: int) -> bool:
            return bool(hypergeom.cdf(self.drawn_wanted, self.unread, wanted, drawn) < LEVEL)

        return bisect_left(range(self.unread + 1), True, key=is_ruled_out) - 1
