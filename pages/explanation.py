"""One prediction, and the reasons for it."""

import streamlit as st

from pages.widgets import bar_list, notice, small_print, text_table
from webst_core.arms import Arm
from webst_core.jobs.folder import JobFolder
from webst_core.model.decision import Doubt
from webst_core.projects.project import Project
from webst_core.projects.using import as_called_today, explain
from webst_core.recipes.settings import recipe_for
from webst_core.text.parts import Text
from webst_core.wording import web_link

_LISTED_CLASSES = 5


def _chance(share: float) -> str:
    return ">99%" if share > 0.99 else f"{share:.0%}"


def show_explanation(project: Project, run: JobFolder, arm: Arm, text: Text) -> None:
    explanation = as_called_today(explain(run, arm, text), run, project.naming)
    prediction = explanation.prediction
    label, confidence, off_topic = prediction[:3]
    doubt = prediction.doubt(project.state.threshold)
    if doubt in (Doubt.NOTHING_TO_GO_ON, Doubt.FOREIGN, Doubt.CLASS_DELETED):
        notice("warning", "Unsure", doubt.sentence, large=True)
        return
    if doubt:
        guess = f"The best guess is {label}, at {confidence:.0%}."
        notice("warning", "Unsure", f"{doubt.sentence} {guess}", large=True)
    else:
        unlike = " It is unlike the texts that the classifier learned from." if off_topic else ""
        notice(
            "warning" if off_topic else "good",
            label,
            f"Confidence {_chance(confidence)}.{unlike}",
            large=True,
        )
    if run.model(arm).description.searches:
        text_table(["Evidence"], [[prediction.basis]])
        if link := web_link(prediction.link):
            st.link_button("Open the page", link, icon=":material/open_in_new:")
    if explanation.as_read.split() != text.body.split():
        text_table(["Read as"], [[explanation.as_read]])
    classes, words = st.columns(2, gap="large")
    with classes:
        likeliest = list(explanation.chances.items())[:_LISTED_CLASSES]
        bar_list("Likeliest classes", [(name, p, _chance(p)) for name, p in likeliest])
    with words:
        bar_list("Words that drove it", [(w, share, "") for w, share in explanation.words.items()])
    nearest = [("Example", each.label, each.text) for each in explanation.examples]
    for each, fate in explanation.snippets:
        nearest.append(
            ("Model-written" if each.written else "Snippet", str(fate.predicted), each.text)
        )
    if nearest:
        text_table(["Most like", "Class", "Text"], nearest)
    if not recipe_for(run.request().settings).has_calibrated_confidence:
        small_print(["This recipe's confidence ranks the classes. It is no chance of being right."])
