"""How a file's rows were shared between a compact model and the full one."""

from webst_core.records import Record


class QuickReport(Record):
    rows: int = 0
    answered: int = 0  # by the compact model alone
    sampled: int = 0  # rows that it would have answered, and that the full model read too
    agreed: int = 0

    @property
    def phrase(self) -> str:
        if not self.answered:
            return "The full model read every row: there were too few, or they were too hard."
        return (
            f"A compact model answered {self.answered / self.rows:.0%} of the rows. The full model "
            f"also read {self.sampled:,} like them, and agreed on {self.agreed / self.sampled:.1%}."
        )
