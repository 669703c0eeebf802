"""What an experiment will cost, before it starts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from webst_core.corpus.corpus import Document
from webst_core.evaluation.design import Trial
from webst_core.events import duration
from webst_core.lab.experiment import Experiment
from webst_core.lab.running import local_workers
from webst_core.pipeline.planning import snippets_for
from webst_core.pipeline.splitting import make_split
from webst_core.pipeline.teaching import Teacher
from webst_core.pipeline.waiting import thorough_seconds
from webst_core.queries.plan import Plan
from webst_core.recipes.auto.options import THOROUGH
from webst_core.recipes.common_options import ENCODER, ITERATIONS, LOOK_UP, QUERIES_PER_CLASS
from webst_core.recipes.settings import recipe_for
from webst_core.sources.fetching import estimated_seconds, outgoing_for, planned_requests
from webst_core.sources.gate import tokens_of
from webst_core.sources.looking_up import request_range
from webst_core.sources.registry import SourceNames
from webst_core.text.encoders.catalogue import NO_ENCODER
from webst_core.text.pooling import seconds_to_encode
from webst_core.wording import counted

# Seconds of one core, measured on a small server.
_START, _TRIAL, _FETCH_SNIPPET, _SCORE_TEXT = 4, 0.02, 6e-4, 2e-6
_SNIPPET_CHARACTERS, _ENOUGH_TO_PLAN = 300, 30


class Estimate(NamedTuple):
    trials: int
    requests: dict[str, int]  # at most, to each remote destination
    seconds: float
    tokens: int = 0  # for a language model, whose own time is not known

    @property
    def phrase(self) -> str:
        if not self.trials:
            return "Every trial has been run already."
        sent = " and ".join(f"{count:,} requests to {to}" for to, count in self.requests.items())
        sending = f"Sends up to {sent}." if sent else "No text leaves this machine."
        if self.tokens:
            chat = f"A language model takes about {self.tokens:,} tokens, and its own time."
            sending = f"{sending} {chat}" if sent else chat
        trials = counted(self.trials, "trial")
        return f"{trials} to run, in roughly {duration(self.seconds)}. {sending}"


def estimate(experiment: Experiment, trials: Sequence[Trial]) -> Estimate:
    """Cached replies and embeddings can only make it quicker."""
    requests = Counter[str]()
    looked_up: dict[SourceNames, set[str]] = defaultdict(set)
    read_closely: set[tuple[Document, ...]] = set()
    waiting = computing = 0.0
    tokens, taught = 0, experiment.taught(trials)
    for trial, alike in Counter(each._replace(draw=0, fold=0) for each in taught).items():
        teacher = Teacher(experiment.sample(trial).split, trial.settings, experiment.struck)
        tokens += alike * tokens_of(teacher.outgoing())
    plans: dict[object, tuple[list[str], Plan | None]] = {}
    documents = experiment.test or experiment.corpus.documents
    share = experiment.design.held_share or 1
    tested, test_characters = share * len(documents), share * sum(len(d.text) for d in documents)
    groups, encodes = experiment.sharing_a_fetch(list(trials)), False
    for group in groups:
        first, source = group[0], experiment.source(group[0])
        if first.setup not in plans:
            plans[first.setup] = _rough_plan(experiment, first)
        texts, plan = plans[first.setup]
        recipe, snippets = recipe_for(first.settings), 0
        if source and first.settings.is_on(LOOK_UP):
            plan = experiment.plan(first, experiment.sample(first).split)
            names = set(plan.names or ()) - looked_up[first.setup.sources]  # the rest are cached
            looked_up[first.setup.sources] |= names
            snippets = 2 * len(names)
            for each in source.remote:
                _, most = request_range(len(names), each.capabilities)
                requests[each.capabilities.destination] += most
                waiting += most * each.capabilities.seconds_per_request
        elif source and plan:
            classes = len(plan.classes)
            snippets = classes * snippets_for(first.settings, source, classes)
            tokens += tokens_of(outgoing_for(plan, source))
            for capabilities, count in planned_requests(plan.queries, source):
                requests[capabilities.destination] += count
            waiting += estimated_seconds(plan.queries, source)
        characters = test_characters + sum(map(len, texts)) + snippets * _SNIPPET_CHARACTERS
        computing += snippets * _FETCH_SNIPPET + characters * recipe.kind.seconds_per_character
        for trial in group:
            iterations = trial.settings.or_default(ITERATIONS) if snippets else 0
            fits = 1 + 2 * iterations  # the baseline, and two arms that iterate
            computing += _TRIAL + fits * (tested + snippets + len(texts)) * _SCORE_TEXT
        if thorough := next((t for t in group if t.settings.is_on(THOROUGH)), None):
            split = experiment.sample(thorough).split
            if split.test in read_closely:  # the cache has their pairs
                split = split.changed(test=())
            read_closely.add(split.test)
            waiting += thorough_seconds(split, thorough.settings, source is not None)
        if any(map(_encodes, group)):
            computing += seconds_to_encode([*texts, *["x" * _SNIPPET_CHARACTERS] * snippets])
            encodes = True
    if encodes:
        embedded = [*(document.text for document in documents), *experiment.corpus.unlabelled]
        computing += seconds_to_encode(embedded)
    seconds = _START + waiting + computing / local_workers()
    return Estimate(len(trials), dict(requests), seconds if trials else 0, tokens)


def _rough_plan(experiment: Experiment, trial: Trial) -> tuple[list[str], Plan | None]:
    """The examples' texts, and a plan as long as theirs, made from a few of each class."""
    examples = experiment.corpus.changed(documents=experiment.examples(trial), unlabelled=())
    most = max(_ENOUGH_TO_PLAN, trial.settings[QUERIES_PER_CLASS] or 0)
    few = examples.changed(
        documents=[d for each in examples.by_class().values() for d in each[:most]]
    )
    searches = experiment.source(trial) is not None
    plan = experiment.plan(trial, make_split(few, trial.settings)) if searches else None
    return examples.texts, plan


def _encodes(trial: Trial) -> bool:
    settings = trial.setup.settings
    return settings.uses(ENCODER) and settings[ENCODER] != NO_ENCODER
