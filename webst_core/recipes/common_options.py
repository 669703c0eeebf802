"""The options that belong to no one recipe."""

from webst_core.queries.limits import MAX_QUERIES_PER_CLASS
from webst_core.recipes.option import Choice, Count, NameOrPath, Stage, Switch
from webst_core.text.encoders.catalogue import AUTO, NO_ENCODER

_MAX_SNIPPETS_PER_CLASS = 10_000

# Each recipe adds its own title to these two as it is registered.
RECIPE = Choice[str](
    "recipe",
    "auto",
    title="Recipe",
    help="Automatic adds class names, a sentence encoder and a guard against bad snippets, and is "
    "far more accurate. The published method is the one from 2008, exactly.",
    stage=Stage.SPLIT,
    leads_the_verdict=True,
)
KIND = Choice[str](
    "kind",
    "topic",
    title="Kind",
    label="What sets the classes apart",
    help="For authorship, Webst attends to habits of writing, such as small words.",
    stage=Stage.SPLIT,
    leads_the_verdict=True,
)

# For any recipe that lists it.
ENCODER = NameOrPath(
    "encoder",
    AUTO,
    title="Encoder",
    label="Sentence encoder",
    help="A small network that turns a text into its meaning. It runs on this machine.",
    stage=Stage.LEARNER,
    leads_the_verdict=True,
    titles={
        AUTO: "Best for the language",
        "english-large": "Larger and slower, for English",
        "multilingual": "Multilingual",
        NO_ENCODER: "None: words alone",
    },
)

LOOK_UP = Switch(
    "look_up",
    False,
    title="Look-up",
    label="Look each text up",
    help="For lists of names. Each whole text is sent to the source, and is classified from the "
    "name and what came back.",
    stage=Stage.SPLIT,
    can_vary=False,
)
TARGET_FIRST = Switch(
    "target_first",
    False,
    title="Target",
    label="Classify the word on each text's first line",
    help="The rest of the text is the sentence that holds the word. A target column sets this.",
    stage=Stage.SPLIT,
    can_vary=False,
)

PER_ITERATION = Count[int | None](
    "per_iteration",
    None,
    title="Snippets at a time",
    wording="taking {} at a time",
    flag="-m",
    help="How many more snippets each class may take in each iteration. The papers call it m.",
    stage=Stage.LOOP,
    most=_MAX_SNIPPETS_PER_CLASS,
    usual=(1, 2, 5, 10, 20, 50, None),
)
ITERATIONS = Count[int | None](
    "iterations",
    None,
    title="Iterations",
    help="How many times, at most, to classify the snippets, take the best, and learn again. "
    "The papers call it σ.",
    stage=Stage.LOOP,
    most=50,
    usual=(1, 2, 3, 5, 10, None),
)
SNIPPETS_PER_CLASS = Count[int | None](
    "snippets_per_class",
    None,
    title="Snippets a class",
    label="Snippets for each class",
    help="How many snippets to fetch for each class.",
    stage=Stage.QUERIES,
    most=_MAX_SNIPPETS_PER_CLASS,
    usual=(50, 150, 500, 1000, None),
)
QUERIES_PER_CLASS = Count[int | None](
    "queries_per_class",
    None,
    title="Queries a class",
    label="Queries for each class",
    help="How many queries to send for each class.",
    stage=Stage.QUERIES,
    most=MAX_QUERIES_PER_CLASS,
)
UNDERSAMPLE = Switch(
    "undersample",
    False,
    title="Under-sampling",
    label="Cut every class to the size of the smallest",
    help="Under-sampling stops large classes from crowding out small ones, by cutting them.",
    stage=Stage.SPLIT,
    can_vary=False,
)
SEED = Count[int](
    "seed",
    0,
    title="Seed",
    help="Fixes every random choice.",
    stage=Stage.SPLIT,
    least=0,
    most=2**32 - 1,
)

FOR_EVERY_RECIPE = (
    PER_ITERATION,
    ITERATIONS,
    SNIPPETS_PER_CLASS,
    QUERIES_PER_CLASS,
    UNDERSAMPLE,
    SEED,
)

# For experiments, which draw their examples.
PER_CLASS = Count[int | None](
    "per_class",
    None,
    title="Examples a class",
    help="How many examples of each class to draw.",
    stage=Stage.SPLIT,
    usual=(1, 2, 3, 5, 10, 20, 50, 100, None),
)

# For suggesting classes.
GROUPS = Count[int](
    "groups",
    8,
    title="Groups",
    help="How many groups to suggest. It is easier to merge two than to split one.",
    stage=Stage.SPLIT,
    least=2,
    most=30,
)
