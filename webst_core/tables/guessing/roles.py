"""Which column holds the texts, and which the labels. docs/files.md states these rules."""

from collections.abc import Collection, Sequence

from webst_core.errors import AmbiguousError, InputError
from webst_core.tables.guessing import vocabulary
from webst_core.tables.guessing.profiles import FEW_CELLS, Profile
from webst_core.tables.guessing.vocabulary import is_unnamed, name_holds
from webst_core.tables.labels import is_ticked, is_whole_number, label_key, labels_in
from webst_core.tables.table import Table
from webst_core.wording import counted, shortened

Labels = tuple[str, ...]  # one column, or one of ticks for each class

_MOST_CHOICES = 8
_VERDICTS = "answer"
_LABEL_WORDS, _REPEATED_LABEL_WORDS, _LIST_WORDS = 4, 15, 40  # in a typical cell, at most
_NUMBERED_CLASSES = 10  # at most, in a column whose name does not say that it holds labels


def text_column(table: Table, besides: Collection[str], ask: bool) -> str:
    """Without `ask`, the column with the most text settles what the rules leave open."""
    names = [name for name in table.columns if name not in besides] or table.columns
    if (named := table.named(["text"])) in names and any(map(str.strip, table.column(str(named)))):
        return str(named)
    columns = {name: Profile(table.column(name)) for name in names}
    candidates = sorted(_text_candidates(table, columns), key=lambda name: -columns[name].amount)
    longest, *rest = candidates
    rivals = [name for name in rest if columns[name].cells != columns[longest].cells]
    named_as_text = [name for name in candidates if name_holds(name, vocabulary.TEXT_NAMES)]
    if not (ask and rivals) or is_unnamed(longest) or named_as_text == [longest]:
        return longest
    choices = {
        name: f"such as “{shortened(columns[name].cells[0])}”"
        for name in [longest, *rivals][:_MOST_CHOICES]
    }
    raise AmbiguousError(f"Which column of {table.name} holds the texts?", "text-column", choices)


def _text_candidates(table: Table, columns: dict[str, Profile]) -> list[str]:
    """The first kind that the table has: main texts, other sentences, names, or anything."""
    main, sentences, names = [], [], []
    for name, column in columns.items():
        if not column.cells or column.shape != "words" or vocabulary.is_label_name(name):
            continue
        is_beside = name_holds(name, vocabulary.SIDE_TEXTS) or _lies_outside_the_header(table, name)
        if name.lower() in vocabulary.TEXT_NAMES or (column.holds_sentences and not is_beside):
            main.append(name)
        elif column.holds_sentences:
            sentences.append(name)
        elif not column.repeats:
            names.append(name)
    if main or sentences or names:
        return main or sentences or names
    for name, column in columns.items():
        if not column.cells and name.lower() in vocabulary.TEXT_NAMES:
            raise InputError(f"The text column of {table.name}, “{name}”, is empty.")
    return [max(columns, key=lambda name: (columns[name].shape == "words", columns[name].amount))]


def label_columns(table: Table, texts: Sequence[str], described: Collection[str] = ()) -> Labels:
    """Empty if there are none. `described` are classes that the user has named elsewhere."""
    names = [name for name in table.columns if name not in texts]
    for name in names:
        if name.lower() == "label" and any(map(str.strip, table.column(name))):
            return (name,)
    columns = {name: _profile_of_labels(table, name) for name in names}
    possible = [name for name in names if _could_be_labels(table, name, columns[name], described)]
    possible = [name for name in possible if not _lies_outside_the_header(table, name)] or possible
    named = [name for name in possible if vocabulary.is_label_name(name)]
    if len(named) == 1:
        return (named[0],)
    for name in names:
        if not named and vocabulary.is_label_name(name) and not columns[name].cells:
            return (name,)  # it is still to be filled in
    candidates = _with_ticks_joined(table, possible, columns)
    if not candidates:
        return ()
    hinted = [
        each for each in candidates if each[1:] or name_holds(each[0], vocabulary.LABEL_WORDS)
    ]
    plausible = [each for each in candidates if _is_plausible(table, each[0], columns[each[0]])]
    if len(hinted) == 1 and not named:
        return hinted[0]
    if len(candidates) == len(plausible) == 1:
        return candidates[0]
    ranked = dict.fromkeys([*((name,) for name in named), *hinted, *plausible, *candidates])
    choices = {",".join(each): _classes_in(each, columns) for each in list(ranked)[:_MOST_CHOICES]}
    choices[""] = "no labels"
    raise AmbiguousError(f"Which column of {table.name} holds the labels?", "label-column", choices)


def verdicts_in(table: Table) -> list[str]:
    """Whether each row's label was accepted, if the table says so as Prodigy does."""
    verdicts = table.column(_VERDICTS) if _VERDICTS in table.columns else []
    return verdicts if set(verdicts) <= {"accept", "reject", "ignore"} else []


def _profile_of_labels(table: Table, name: str) -> Profile:
    """Lists of labels are long and seldom repeat, but the labels in them do."""
    column = Profile(table.column(name))
    if column.shape in ("date", "link") or column.typical_words > _LIST_WORDS:
        return column
    labels = Profile([label for listed in labels_in(column.cells) for label in listed])
    labels.filled_share = column.filled_share
    return labels


def _could_be_labels(table: Table, name: str, column: Profile, described: Collection[str]) -> bool:
    most_words = _REPEATED_LABEL_WORDS if column.repeats else _LABEL_WORDS
    if not column.cells or column.typical_words > most_words:
        return False
    if column.shape in ("date", "link", "data") or (name == _VERDICTS and verdicts_in(table)):
        return False
    if vocabulary.is_label_name(name):
        return True
    if name_holds(name, vocabulary.IDS_AND_TIMES):
        return False
    is_another_subject = set(map(label_key, described)).isdisjoint(map(label_key, column.counts))
    if len(described) > 1 and is_another_subject and not is_unnamed(name):
        return False
    is_hinted = name_holds(name, vocabulary.LABEL_WORDS)
    is_all_there_is = len(table.columns) == 2
    if len(column.counts) == 1:
        return is_all_there_is
    if column.shape != "words":
        return _numbers_could_be_labels(table, name, column, is_hinted)
    if column.repeats or is_hinted:
        return True
    return not _is_bookkeeping(table, name) and (
        is_all_there_is or _could_be_one_each(name, column)
    )


def _is_plausible(table: Table, name: str, column: Profile) -> bool:
    """Whether it may be taken for the labels without a question."""
    is_a_mark = len(column.counts) == 1 and column.filled_share < 1
    if _is_bookkeeping(table, name) or (is_a_mark and not is_unnamed(name)):
        return False
    return column.repeats or _could_be_one_each(name, column)


def _could_be_one_each(name: str, column: Profile) -> bool:
    """With one example a class, labels are as unique as ids."""
    return is_unnamed(name) or len(column.cells) <= FEW_CELLS or column.filled_share < 0.5


def _numbers_could_be_labels(table: Table, name: str, column: Profile, is_hinted: bool) -> bool:
    are_small = all(is_whole_number(each) and len(label_key(each)) <= 3 for each in column.counts)
    if is_hinted:
        return column.repeats or are_small
    if column.repeats:
        are_few = is_unnamed(name) or len(column.counts) <= _NUMBERED_CLASSES
        return are_few and (are_small or column.shape == "code")
    comes_last = is_unnamed(name) and name == table.columns[-1]
    return are_small and comes_last and len(column.cells) <= FEW_CELLS


def _with_ticks_joined(table: Table, names: list[str], columns: dict[str, Profile]) -> list[Labels]:
    """Columns of ticks are one choice. But two that are both set in a row are two questions."""
    ticks = tuple(
        name
        for name, column in columns.items()
        if column.cells and None not in map(is_ticked, column.counts)
        if not vocabulary.is_label_name(name) and not _is_bookkeeping(table, name)
    )
    rows = zip(*(map(is_ticked, table.column(name)) for name in ticks), strict=True)
    if len(ticks) < 2 or (len(ticks) == 2 and any(map(all, rows))):
        return [(name,) for name in names]
    return [ticks, *((name,) for name in names if name not in ticks)]


def _is_bookkeeping(table: Table, name: str) -> bool:
    return name_holds(name, vocabulary.BOOKKEEPING) or _lies_outside_the_header(table, name)


def _lies_outside_the_header(table: Table, name: str) -> bool:
    """Such a column often holds what spilled over from a text."""
    return is_unnamed(name) and not all(map(is_unnamed, table.columns))


def _classes_in(labels: Labels, columns: dict[str, Profile]) -> str:
    if len(labels) > 1:
        return "one column for each class"
    counts = columns[labels[0]].counts
    commonest = shortened(", ".join(value for value, _ in counts.most_common(3)))
    return f"{counted(len(counts), 'class', 'classes')}, such as {commonest}"
