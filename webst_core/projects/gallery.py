"""The examples that each show one thing, and what to look for on each page."""

from typing import NamedTuple

from webst_core.recipes.settings import Settings


class Demo(NamedTuple):
    title: str
    shows: str
    measured: str  # on public data. The figures are those of docs/benchmarks.md.
    settings: Settings
    tour: dict[str, str]  # by page


GALLERY = {
    "news": Demo(
        "Watch the filter",
        "Disaster news, with the published method. Words such as “banks” and “storm” find the "
        "wrong passages, and the filter refuses them.",
        "On six public topic tasks, snippets took this method from 57.9% to 59.8%, and to 59.4% "
        "with no filter. The default recipe gets 84.8%.",
        Settings(recipe="paper"),
        {
            "corpus": "Five examples of each disaster are all that it gets. Press Run all steps.",
            "queries": "Each query is three of a class's words. Several have another sense too.",
            "snippets": "Search for “storm” or “banks”, to see what those words brought in.",
            "train": "Move the slider over the map. The crosses are snippets that it refused.",
            "compare": "Under “The filter”, below, read the snippets that it refused.",
        },
    ),
    "suppliers": Demo(
        "Sort a list of names",
        "Suppliers, by their trade. The names say nothing, so Webst looks each one up.",
        "On public lists, a look-up took names that each have an article from 51.7% to 90.8%, and "
        "company names with thin hits from 39.8% to 46.7%.",
        Settings(look_up=True),
        {
            "corpus": "Nobody could sort these by their names. Press Run all steps.",
            "snippets": "This is what a directory says about each name. A few are not in it.",
            "compare": "The baseline, below, has only the names. See what the look-up adds.",
            "use": "Type a name from the Corpus page, to see the evidence behind its class.",
        },
    ),
    "support": Demo(
        "Start with no labels",
        "Support messages and five class names, ending in each class's share of them.",
        "With no labels, it got 88.1% on six public topic tasks, and 57.2% on ten of opinions, "
        "complaints and intents.",
        Settings(),
        {
            "corpus": "No message has a label, but each class is described. Press Run all steps.",
            "compare": "With no labels there is no test. Classify the messages instead.",
            "use": "Split the shares by date. Then check ten random rows, to get intervals.",
        },
    ),
    "safety": Demo(
        "Find the few that matter",
        "A dozen complaints about safety lie among 200 other messages. Read the likeliest first.",
        "To find nearly all the wanted abstracts of a public review, it read 76.7% as many as "
        "ASReview in one half of them, and 103.7% as many in the whole.",
        Settings(),
        {
            "corpus": "Two complaints about safety are labelled. Press Run all steps.",
            "compare": "So few labels make a poor test. Go to Improve, to find the others.",
            "improve": "Under “Find the texts of one class”, choose safety. Label what comes up.",
        },
    ),
}
