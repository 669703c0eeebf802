"""The parts of the default recipe that can be switched off."""

from webst_core.recipes.option import ClassName, Count, ModelName, Stage, Switch

NAMES = Switch(
    "names",
    True,
    title="Class names",
    label="Use class names",
    help="A class's name or description counts as several examples, and joins its queries.",
    stage=Stage.SPLIT,
    leads_the_verdict=True,
)
OWN_TEXTS = Switch(
    "own_texts",
    True,
    title="Own texts",
    label="Use own texts",
    help="The classifier also learns from your unlabelled texts.",
    stage=Stage.SPLIT,
    leads_the_verdict=True,
)
GUARD = Switch(
    "guard",
    True,
    title="Guard",
    label="Guard against bad snippets",
    help="Snippets that look off-topic or misleading lose their weight.",
    stage=Stage.LOOP,
    leads_the_verdict=True,
)
COMPACT = Switch(
    "compact",
    False,
    title="Compact",
    label="Make a compact model",
    help="The full model teaches a small, fast one that needs no encoder. It is a little less "
    "accurate, and snippets matter to it.",
    stage=Stage.QUERIES,
    can_vary=False,
)
THOROUGH = Switch(
    "thorough",
    False,
    title="Thorough",
    label="Be thorough",
    help="An entailment model also reads each text against each class's description. It helps "
    "with opinions and intents, in English, and classifying becomes about twenty times slower.",
    stage=Stage.LEARNER,
    leads_the_verdict=True,
)
ABSTAIN = Switch(
    "abstain",
    True,
    title="Abstaining",
    label="Answer “unsure” if no class fits",
    help="A text that fits no class, or is in a language that the model cannot read, is called "
    "unsure.",
    stage=Stage.LEARNER,
    leads_the_verdict=True,
)
EVERYTHING_ELSE = ClassName(
    "everything_else",
    None,
    title="Everything else",
    label="The class for everything else",
    help="A text that fits no other class is given this one, and is not called unsure.",
    stage=Stage.SPLIT,
)
NO_TEACHER = "none"
TEACHER = ModelName(
    "teacher",
    NO_TEACHER,
    title="Teacher",
    help="A language model labels some of your unlabelled texts, if it passes an exam on your own "
    "labels. Whole texts go to it.",
    stage=Stage.LEARNER,
    leads_the_verdict=True,
    titles={NO_TEACHER: "None", "chat": "The language model"},
)
TEACHER_TEXTS = Count[int](
    "teacher_texts",
    300,
    title="Texts for the teacher",
    help="The most unlabelled texts that a teacher labels.",
    stage=Stage.LEARNER,
    most=3000,
)
