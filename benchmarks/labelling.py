"""What the Improve page's advice is worth, with the pool's labels standing in for a user."""

import random

from benchmarks.tasks import Draw, Task
from webst_core.advice import review
from webst_core.advice.suggestions import SCREENFUL, suggest
from webst_core.corpus.corpus import Corpus, Document
from webst_core.corpus.splits import Split
from webst_core.events import ignore
from webst_core.pipeline.comparing import compare_arms
from webst_core.pipeline.preparing import PreparedSplit
from webst_core.pipeline.splitting import make_split
from webst_core.pipeline.training import train_model
from webst_core.recipes.settings import Settings
from webst_core.sources.pool import Pool
from webst_core.text.batch import RunBatch
from webst_core.text.encoders.catalogue import ENGLISH


def _split(task: Task, draw: Draw, examples: list[Document]) -> Split:
    corpus = Corpus(documents=examples, language=task.language)
    own = set(draw.own_texts) - {document.text for document in examples}
    return make_split(corpus.with_extras(task.descriptions, own), Settings(), draw.scored)


def _with_answers(split: Split, answers: list[Document]) -> Split:
    given, examples = dict(answers), split.examples
    return split.changed(
        examples=examples.changed(
            documents=sorted([*examples.documents, *answers]),
            unlabelled=[text for text in examples.unlabelled if text not in given],
            answered=sorted(given),
        )
    )


def after_labelling(task: Task, per_class: int, number: int, how: str) -> float:
    """Accuracy after two screenfuls, "suggested" or "random", or after "none". No snippets."""
    draw, truth = task.draw(per_class, number), dict(task.pool)
    split, chance = _split(task, draw, draw.examples), random.Random(draw.seed)
    answers: list[Document] = []
    for _ in range(0 if how == "none" else 2):
        now = _with_answers(split, answers)
        if how == "random":
            texts = chance.sample(now.examples.unlabelled, SCREENFUL)
        else:
            model = train_model(now, Pool(), Settings()).model
            own, known = (
                RunBatch(t, "", ignore) for t in (now.examples.unlabelled, now.examples.texts)
            )
            texts = [each.text for each in suggest(model, own, known)]
        answers += [Document(text, truth[text]) for text in texts]
    result = compare_arms(_with_answers(split, answers), Pool(), Settings()).result
    return result.accuracy("filter") or 0


def mislabelled_found(task: Task, number: int) -> tuple[float, float]:
    """Two labels among five a class are changed: the shares of those and the rest flagged."""
    draw = task.draw(5, number)
    chance, examples = random.Random(draw.seed), list(draw.examples)
    classes, changed = sorted({document.label for document in examples}), set()
    for at in chance.sample(range(len(examples)), 2):
        text, label = examples[at]
        examples[at] = Document(text, chance.choice([c for c in classes if c != label]))
        changed.add(text)
    data = PreparedSplit(_split(task, draw, examples), Pool()).data
    chances = review.left_out_chances(data, Settings(), ENGLISH)
    flagged = {each.text for each, row in chances.items() if classes[row.argmax()] != each.label}
    return len(flagged & changed) / len(changed), len(flagged - changed) / (len(examples) - 2)
