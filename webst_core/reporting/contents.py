"""What is said about a classified table. The page and the report both show these sections."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import altair as alt
import pandas as pd

from webst_core.advice.groups import Group
from webst_core.advice.new_topics import about
from webst_core.evaluation.breakdown import Breakdown
from webst_core.evaluation.shares import Corrected, Estimate, Tally
from webst_core.evaluation.trend import Trend
from webst_core.model.decision import AnswerForm
from webst_core.model.task import unsure_among
from webst_core.reporting.looks import COLOURS, GREY, LABEL_WIDTH, NEUTRAL, tips
from webst_core.reporting.sections import Listing, Section
from webst_core.wording import counted, shortened

_NO_CLASS = "(none of these)"
_CHARTED_CLASSES, _SPLIT_CLASSES, _ROW_HEIGHT = 25, 9, 26
_OTHER_CLASSES = "(other classes)"
QUOTED_CHARACTERS = 240


class Contents(NamedTuple):
    name: str
    form: AnswerForm
    tally: Tally
    typical: dict[str, list[str]]
    corrected: Corrected | None
    breakdown: Breakdown | None
    trend: Trend | None
    topics: list[Group]

    @property
    def headline(self) -> tuple[str, str]:
        """The largest class, and how far that can be trusted."""
        frame = shares_frame(self)
        largest = frame[frame["class"].isin(self.form.classes)].iloc[0]
        rows = counted(self.tally.rows, "text")
        if self.corrected is None:
            return (
                f"By a raw count, {largest['share']:.0%} of {rows} are “{largest['class']}”.",
                "Counting predictions is biased. Check some random rows to correct it.",
            )
        share = Estimate(*largest[["share", "low", "high"]])
        return (
            f"About {share.estimate:.0%} of {rows} are “{largest['class']}”, "
            f"probably {_range(share)}.",
            f"On this file the classifier is right about {self.corrected.accuracy.estimate:.0%} of "
            f"the time, probably {_range(self.corrected.accuracy)}. Both come from "
            f"{counted(self.corrected.checked, 'random row')} that were checked.",
        )


def _range(estimate: Estimate) -> str:
    return f"{estimate.low:.0%} to {estimate.high:.0%}"


def _ranges(frame: pd.DataFrame) -> list[str]:
    return [_range(Estimate(*row)) for row in frame[["share", "low", "high"]].to_numpy()]


def shares_frame(contents: Contents) -> pd.DataFrame:
    """The largest class first. `share` is corrected if it has a `low` and a `high`."""
    tally, corrected, classes = contents.tally, contents.corrected, contents.form.classes
    counts = {label: tally.counts[label] for label in classes}
    if corrected is None and tally.unsure:
        counts[unsure_among(classes)] = tally.unsure
    if corrected and corrected.no_class:
        counts[_NO_CLASS] = tally.unsure
    frame = pd.DataFrame({"class": list(counts), "counted": list(counts.values())})
    frame["raw_share"] = frame["share"] = frame["counted"] / max(1, tally.rows)
    if corrected:
        estimates = [*corrected.shares.values(), *filter(None, [corrected.no_class])]
        frame[["share", "low", "high"]] = pd.DataFrame(estimates).to_numpy()
    return frame.sort_values("share", ascending=False, kind="stable")


def contents_sections(contents: Contents) -> Iterator[Section]:
    yield shares_section(contents)
    if contents.trend:
        yield trend_section(contents.trend)
    yield from map(topic_section, contents.topics)
    if contents.breakdown:
        yield breakdown_section(contents.breakdown, contents.form.task.several)
    yield typical_section(contents)


def shares_section(contents: Contents) -> Section:
    frame = shares_frame(contents)
    shown = pd.DataFrame({"Class": frame["class"], "Raw count": frame["counted"]})
    shown["Raw share"] = frame["raw_share"].map("{:.1%}".format)
    title, explanation = (
        "Each class's share, as raw counts",
        "How often the classifier gave each answer.",
    )
    if contents.corrected:
        shown["Corrected share"] = frame["share"].map("{:.1%}".format)
        shown["95% interval"] = _ranges(frame)
        title = "Each class's share, corrected"
        explanation = (
            "The checked rows show which way the classifier errs, and the bars allow for it. Each "
            "line is a 95% interval, and each diamond is the raw count."
        )
    if contents.form.task.several:
        explanation += " A text may be in several classes, so the shares can add up to over 100%."
    if len(frame) > _CHARTED_CLASSES:
        explanation += f" These are the {_CHARTED_CLASSES} largest."
    listing = Listing("shares", "The figures", shown, frame)
    return Section(title, explanation, [_share_bars(frame[:_CHARTED_CLASSES])], listings=[listing])


def _share_bars(frame: pd.DataFrame) -> Any:
    is_corrected = "high" in frame
    ends = frame[["raw_share", "high"] if is_corrected else ["share"]].max(axis=1)
    figures = frame["share"].map("{:.0%}".format)
    if is_corrected:
        figures = figures + [f" ({each})" for each in _ranges(frame)]
    base = alt.Chart(frame.assign(figure=figures)).encode(
        alt.Y(
            "class:N", title=None, sort=list(frame["class"]), axis=alt.Axis(labelLimit=LABEL_WIDTH)
        ),
        tooltip=tips("class:N", alt.Tooltip("share:Q", format=".1%"), "counted:Q"),
    )
    scale = alt.Scale(domain=[0, max(0.01, ends.max())])
    across = alt.X(
        "share:Q", title="Share of the texts", axis=alt.Axis(format="%", tickCount=6), scale=scale
    )
    chart: Any = base.mark_bar(
        color=NEUTRAL if is_corrected else COLOURS["baseline"], opacity=0.75
    ).encode(across)
    if is_corrected:
        chart += base.mark_rule(color=GREY, size=2).encode(x=alt.X("low:Q"), x2=alt.X2("high:Q"))
        diamonds = base.mark_point(
            shape="diamond", color=COLOURS["no_filter"], filled=True, opacity=1, size=80
        )
        chart += diamonds.encode(x=alt.X("raw_share:Q"))
    # In a column of their own. At the end of a line, a figure would seem to name that point.
    chart += base.mark_text(align="left", dx=10, color=GREY).encode(
        x=alt.value("width"), text=alt.Text("figure:N")
    )
    return chart.properties(height=alt.Step(_ROW_HEIGHT))


def trend_section(trend: Trend) -> Section:
    data = pd.DataFrame(
        [
            (period, label, trend.counts.get((period, label), 0), size)
            for label in sorted({label for _, label in trend.counts})
            for period, size in trend.sizes.items()
        ],
        columns=["period", "class", "texts", "of"],
    )
    data["share"] = data["texts"] / data["of"]
    changed = {(each.period, each.label) for each in trend.changes}
    data["clear_change"] = [
        pair in changed for pair in zip(data["period"], data["class"], strict=True)
    ]
    largest = data.groupby("class")["texts"].sum().sort_values(ascending=False).index
    charted = list(dict.fromkeys([*(each.label for each in trend.changes), *largest]))
    legend = alt.Legend(orient="bottom", columns=3, labelLimit=220, symbolType="stroke")
    base = alt.Chart(data[data["class"].isin(charted[:_SPLIT_CLASSES])]).encode(
        alt.X(
            "period:O",
            title=None,
            sort=list(trend.sizes),
            axis=alt.Axis(labelAngle=0, labelOverlap=True),
        ),
        alt.Y("share:Q", title=None, axis=alt.Axis(format="%", tickCount=5)),
        alt.Color("class:N", title=None, sort=charted, legend=legend),
        tooltip=tips("period:N", "class:N", "texts:Q", alt.Tooltip("share:Q", format=".1%")),
    )
    dots = base.mark_circle(size=140, opacity=1).transform_filter(alt.datum.clear_change)
    shown = data.assign(
        share=data["share"].map("{:.1%}".format),
        clear_change=data["clear_change"].map({True: "yes", False: ""}),
    ).set_axis(["Period", "Class", "Texts", "Of", "Share", "Clear change"], axis=1)
    order = "by date" if trend.by_date else "of each file, in the order in which they were added"
    marks = " A dot marks each such change." if trend.changes else ""
    return Section(
        "Over time",
        f"{trend.sentence}{marks} These are raw counts {order}.",
        [(base.mark_line() + dots).properties(height=340)],
        listings=[Listing("trend", "The figures", shown, data)],
    )


def topic_section(topic: Group) -> Section:
    data = pd.DataFrame({"Text": [shortened(text, QUOTED_CHARACTERS) for text in topic.texts]})
    listing = Listing("new-topic", "Typical texts", data, data)
    return Section("Something new", about(topic), listings=[listing])


def breakdown_section(breakdown: Breakdown, multi_label: bool) -> Section:
    rows = dict(breakdown.rows)
    data = pd.DataFrame(list(breakdown.counts), columns=["group", "class", "texts"])
    data["share"] = data["texts"] / data["group"].map(rows)
    place = {group: at for at, group in enumerate(rows)}
    data = data.sort_values(["group", "class"]).sort_values(
        "group", key=lambda g: g.map(place), kind="stable"
    )
    largest = list(data.groupby("class")["texts"].sum().nlargest(_SPLIT_CLASSES).index)
    charted = data.assign(
        **{"class": data["class"].where(data["class"].isin(largest), _OTHER_CLASSES)}
    )
    charted = charted.groupby(["group", "class"], as_index=False)[["texts", "share"]].sum()
    classes = [*largest, *({_OTHER_CLASSES} & set(charted["class"]))]
    charted["rank"] = charted["class"].map(classes.index)

    percent, whole = alt.Axis(format="%", tickCount=5), alt.Scale(nice=False)
    base = (
        alt.Chart(charted)
        .mark_bar()
        .encode(
            alt.Color(
                "class:N",
                title=None,
                sort=classes,
                legend=alt.Legend(orient="bottom", columns=3, labelLimit=220),
            ),
            alt.Order("rank:Q"),
            tooltip=tips("group:N", "class:N", "texts:Q", alt.Tooltip("share:Q", format=".1%")),
        )
    )
    if breakdown.by_date:
        chart = base.encode(
            alt.X("group:O", title=None, sort=list(rows)),
            alt.Y("share:Q", title=None, axis=percent, scale=whole),
        )
        chart = chart.properties(height=380)
    else:
        groups = alt.Y(
            "group:N", title=None, sort=list(rows), axis=alt.Axis(labelLimit=LABEL_WIDTH)
        )
        chart = base.encode(
            groups, alt.X("share:Q", title=None, axis=percent, scale=whole)
        ).properties(height=alt.Step(_ROW_HEIGHT))
    shown = data.assign(share=data["share"].map("{:.1%}".format))
    shown = shown.set_axis(["Group", "Class", "Texts", "Share"], axis=1)
    explanation = f"By “{breakdown.column}”. These are raw counts, which no checked row corrects."
    if multi_label:
        explanation += " A text counts once for each of its classes."
    return Section(
        "The shares, split",
        explanation,
        [chart],
        listings=[Listing("split", "The figures", shown, data)],
    )


def typical_section(contents: Contents) -> Section:
    order = [label for label in shares_frame(contents)["class"] if label in contents.typical]
    rows = [(label, text) for label in order for text in contents.typical[label]]
    data = pd.DataFrame(rows, columns=["Class", "Text"])
    listing = Listing("typical", "For each class", data, data)
    return Section("Typical texts", "Those that the classifier is surest of.", listings=[listing])
