"""The choices that the papers varied."""

from webst_core.recipes.option import Choice, Stage, Switch

LEARNER = Choice[str | None](
    "learner",
    None,
    title="Learner",
    help="The kind of classifier. Naive Bayes is the default, and the papers used WEKA's two.",
    stage=Stage.LEARNER,
    titles={
        "nb": "Naive Bayes",
        "svm": "SVM",
        "weka_nb": "WEKA's Naive Bayes",
        "smo": "WEKA's SVM",
    },
)
FEATURES = Choice[str | None](
    "features",
    None,
    title="Features",
    help="What is counted in a text. An n-gram is a run of n words or characters.",
    stage=Stage.LEARNER,
    titles={
        "function_words": "Function words",
        "content_words": "Content words",
        "words": "All words",
        "word_1_2": "Word 1–2-grams",
        "word_1_3": "Word 1–3-grams",
        "word_2": "Word 2-grams",
        "word_3": "Word 3-grams",
        "characters": "Character 3-grams",
    },
)
INFORMATION_GAIN = Switch(
    "information_gain",
    False,
    title="Information gain",
    label="Keep only features with information gain",
    help="Features that say nothing about the class are dropped.",
    stage=Stage.LEARNER,
)
FRESH_POOLS = Switch(
    "fresh_pools",
    False,
    title="Fresh pools",
    label="A fresh pool of snippets at each iteration",
    help="Each iteration chooses from snippets of its own, so more are fetched.",
    stage=Stage.LOOP,
)
