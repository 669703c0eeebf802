"""The model card: how a model was made, how well it did, and what it should not be trusted with."""

import datetime
import re

from webst_core import __version__
from webst_core.arms import ARM_NAMES, Arm
from webst_core.records import Record
from webst_core.text.language_codes import language_name
from webst_core.wording import accuracy_with

_MARKUP = re.compile(r"([\\`*_<>|!&\[\]])")


class ClassScore(Record):
    """On test documents. A figure with nothing to divide by is missing, not zero."""

    documents: int
    precision: float | None
    recall: float | None
    f1: float | None


class Card(Record):
    """It holds no example, snippet or test text."""

    webst: str = __version__
    arm: Arm
    settings: dict[str, bool | int | str | None]
    examples: dict[str, int]  # in each class
    own_texts: int
    taught: int = 0  # of those, labelled by a language model
    descriptions: dict[str, str] = {}  # for a second opinion  # noqa: RUF012
    snippets: int
    source: str
    text_columns: tuple[str, ...]
    test_documents: int = 0
    accuracy: float | None = None
    answered: float | None = None  # the share of the test documents that did not get "unsure"
    baseline_accuracy: float | None = None
    verdict: str = ""
    micro_f1: float | None = None  # if a text may have several labels
    date: datetime.date | None = None
    scores: dict[str, ClassScore] = {}  # noqa: RUF012

    def markdown(
        self, language: str, encoder: str | None, unsure: str, holds_examples: bool
    ) -> str:
        accuracy = f"There were no test documents. {self.verdict}".strip()
        if self.accuracy is not None:
            accuracy = (
                f"{accuracy_with(self.accuracy, self.answered)} on "
                f"{self.test_documents:,} test documents; "
                f"{self.baseline_accuracy:.1%} without snippets. {self.verdict}"
            )
        if self.micro_f1 is not None:
            accuracy += (
                f" That is for all of a text's labels at once. Micro F1 is {self.micro_f1:.1%}."
            )
        recipe, kind = self.settings.get("recipe"), self.settings.get("kind")
        taught = f" ({self.taught:,} of them model-labelled)" if self.taught else ""
        facts = {
            "Made by": f"Webst {self.webst}" + (f", on {self.date}" if self.date else ""),
            "Language": language_name(language),
            "Recipe": f"{recipe}, for {kind}; {ARM_NAMES[self.arm]}",
            "Encoder": _plain(encoder or "none"),
            "Learned from": f"{sum(self.examples.values()):,} examples, {self.own_texts:,} "
            f"unlabelled texts{taught} and {self.snippets:,} snippets",
            "Source of snippets": _plain(self.source or "none"),
            "Accuracy": accuracy,
            "Answers “unsure”": unsure,
        }
        source = " --source SOURCE" if self.settings.get("look_up") and self.snippets else ""
        held = "It holds none of those texts."
        if holds_examples:
            held = "It also holds the examples, in `examples.jsonl`."
        lines = [
            "# Model card",
            "",
            *(f"- **{name}:** {value}" for name, value in facts.items()),
            "",
            *self._class_table(),
            "",
            "## Use",
            "",
            f"`webst predict MODEL texts.csv{source} --out classified.csv`, "
            "or `load_model(MODEL)`.",
            "",
            "## Limits",
            "",
            "- It may give one of these classes to a text that fits none, if the subject is near.",
            "- Its accuracy holds for texts like the test documents, in this language.",
            "- Its vocabulary lists words from the training texts, and so may hold names. " + held,
        ]
        return "\n".join(lines) + "\n"

    def _class_table(self) -> list[str]:
        header = [
            "Class",
            "Examples",
            *(("Tested", "Precision", "Recall", "F1") if self.scores else ()),
        ]
        rows = [header, ["---"] * len(header)]
        for label in self.examples | self.scores:
            rows.append([_plain(label), str(self.examples.get(label, 0))])
            if each := self.scores.get(label):
                shares = (each.precision, each.recall, each.f1)
                rows[-1] += [
                    str(each.documents),
                    *("–" if s is None else f"{s:.1%}" for s in shares),
                ]
        return [f"| {' | '.join(row)} |" for row in rows]


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\1", text)
