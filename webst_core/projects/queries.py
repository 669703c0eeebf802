"""A project's sources, and the queries that it would send to them."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial

from webst_core.caching import caching_for
from webst_core.corpus.example import has_collection
from webst_core.errors import ConflictError, InputError
from webst_core.pipeline.planning import budget_for, check_look_up, snippets_for
from webst_core.projects import planned
from webst_core.projects.classes import Classes
from webst_core.projects.stored_project import StoredProject
from webst_core.projects.texts import Texts
from webst_core.queries.names import names_to_look_up
from webst_core.queries.plan import ClassEdits, Plan, typed_words
from webst_core.recipes.common_options import LOOK_UP
from webst_core.recipes.option import Stage
from webst_core.sources.chat.checking import check_chat
from webst_core.sources.chat.endpoint import is_chat
from webst_core.sources.checking import Check, check_source
from webst_core.sources.registry import (
    EXAMPLE_PREFIX,
    combine,
    offered,
    open_source,
    open_sources,
    source_title,
)
from webst_core.sources.source import Sources
from webst_core.store.data import labels
from webst_core.store.data.labels import Edit
from webst_core.store.state import ProjectState, stored_state


class Queries:
    def __init__(self, project: StoredProject, texts: Texts, classes: Classes) -> None:
        self._project, self._texts, self._classes = project, texts, classes

    def known_sources(self) -> list[str]:
        state = self._project.state
        example = [f"{EXAMPLE_PREFIX}{state.example}"] if has_collection(state.example) else []
        names = [*example, *offered(), *state.added_sources, *state.sources]
        return list(dict.fromkeys(filter(None, names)))

    def add_source(self, name: str, alone: bool) -> None:
        open_source(name, self._texts.corpus().language)  # so that nothing unusable is stored
        state = self._project.state
        self._project.update(
            sources=(name,) if alone else combine([*state.sources, name]),
            added_sources=list(dict.fromkeys([*state.added_sources, name])),
        )

    def sources(self) -> Sources | None:
        return open_sources(self._project.state.sources, self._texts.corpus().language)

    def check_source(self, name: str, typed: str) -> Check:
        """Whoever types a word and presses the button beside it has approved that one search."""
        self._project.access.require("editor")
        language, gate = self._texts.corpus().language, self._project.approvals.refuse_struck
        if is_chat(name):  # so that it counts against the quota
            return Check(source=source_title(name), ok=True, message=self.check_chat())
        return check_source(name, language, typed, gate=gate)

    def check_chat(self) -> str:
        access = self._project.access
        access.require("editor")
        with caching_for(access.project):
            return check_chat(partial(self._project.approvals.charge, access.user.id))

    def edits(self, label: str) -> ClassEdits:
        return self._classes.get(label).edits

    def edit(self, label: str, edits: ClassEdits) -> None:
        seen = self._classes.get(label)
        self._classes.change(seen, seen.changed(edits=edits), "queries")

    def own_edits(self, label: str) -> list[Edit]:
        """This editor's, the latest first."""
        class_id, by = self._classes.get(label).id, self._project.access.user.id
        edits = labels.edits_of(self._project.folder, by, "queries")
        return [each for each in edits if each.changes[0].after.id == class_id]

    def undo_own_edits(self, label: str) -> None:
        for edit in self.own_edits(label):
            self._classes.undo(edit)

    def add_words(self, label: str, typed: str) -> None:
        self._refuse_struck(typed)
        self.edit(label, self.edits(label).with_added(typed, self._texts.corpus().language))

    def set_queries(self, label: str, typed: Sequence[tuple[str, float | None]]) -> None:
        for text, _ in typed:
            self._refuse_struck(text)
        language, seen = self._texts.corpus().language, self._classes.get(label)
        mine = seen.edits.with_queries(typed, language)
        if seen.edits.queries is None:  # what the page showed becomes the start of every edit
            queries = [(query.text, query.weight) for query in self.plan().queries.get(label, ())]
            shown = seen.changed(edits=seen.edits.with_queries(queries, language))
            with suppress(ConflictError):  # another editor has done that already
                self._classes.change(seen, shown, "queries")
            seen = shown
        self._classes.change(seen, seen.changed(edits=mine), "queries")

    def _refuse_struck(self, typed: str) -> None:
        struck = stored_state(self._project.access).struck
        for word in self._words([typed]):
            if word in struck:
                raise InputError(f"“{word}” is struck out. Take it off that list to search for it.")

    def strike(self, typed: Iterable[str]) -> None:
        """Replace the words that no query of this project may hold."""
        self._project.update(struck=self._words(typed))

    def release(self, typed: Iterable[str]) -> None:
        """Replace the names that generated queries may hold."""
        self._project.update(released=self._words(typed))

    def _words(self, typed: Iterable[str]) -> list[str]:
        language = self._texts.corpus().language
        return list(dict.fromkeys(word for text in typed for word in typed_words(text, language)))

    def plan(self) -> Plan:
        state, sources = self._project.state, self.sources()
        folder, settings = self._project.folder, self._project.settings
        version, naming = self._project.version.of_files, self._project.naming
        if settings.is_on(LOOK_UP):
            check_look_up(sources)
            plan = planned.look_up_plan(folder, version, settings.up_to(Stage.SPLIT), state.struck)
            language, later = self._texts.corpus().language, self._texts.later_texts()
            more = names_to_look_up(later, language, state.struck)
            return plan.changed(names=sorted({*(plan.names or ()), *more})) if more else plan
        names = frozenset[str]()
        if sources and sources.remote:
            names = planned.people(folder, version, settings.up_to(Stage.SPLIT))
        return planned.plan(
            folder,
            version,
            settings.up_to(Stage.QUERIES),
            budget_for(settings, sources),
            snippets_for(settings, sources, len(self._texts.corpus().classes)),
            tuple((naming.name(each), each.edits) for each in naming.in_use),
            state.struck,
            names.difference(state.released),
        )

    def exclude(self, snippet_ids: Collection[str], excluded: bool) -> None:
        def change(state: ProjectState) -> ProjectState:
            before, given = set(state.excluded), set(snippet_ids)
            return state.changed(excluded=sorted(before | given if excluded else before - given))

        self._project.apply(change)
