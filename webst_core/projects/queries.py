"""A project's sources, and the queries that it would send to them."""

from collections.abc import Collection, Iterable, Sequence

from webst_core.corpus.example import has_collection
from webst_core.errors import InputError
from webst_core.pipeline.planning import budget_for
from webst_core.projects import derived
from webst_core.projects.stored_project import StoredProject
from webst_core.projects.texts import Texts
from webst_core.queries.plan import ClassEdits, Plan, typed_words
from webst_core.recipes.common_options import LOOK_UP
from webst_core.recipes.option import Stage
from webst_core.recipes.settings import recipe_for
from webst_core.sources.checking import Check, check_source
from webst_core.sources.registry import (
    EXAMPLE_PREFIX,
    combine,
    offered,
    open_source,
    open_sources,
)
from webst_core.sources.source import Sources
from webst_core.store.state import ProjectState, stored_state


class Queries:
    def __init__(self, project: StoredProject, texts: Texts) -> None:
        self._project, self._texts = project, texts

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
        return check_source(name, language, typed, gate=gate)

    def edits(self, label: str) -> ClassEdits:
        return self._project.state.edits.get(label, ClassEdits())

    def edit(self, label: str, edits: ClassEdits) -> None:
        self._project.update(edits=self._project.state.edits | {label: edits})

    def add_words(self, label: str, typed: str) -> None:
        self._refuse_struck(typed)
        self.edit(label, self.edits(label).with_added(typed, self._texts.corpus().language))

    def set_queries(self, label: str, typed: Sequence[tuple[str, float | None]]) -> None:
        for text, _ in typed:
            self._refuse_struck(text)
        language, seen = self._texts.corpus().language, self.edits(label)
        planned = [(query.text, query.weight) for query in self.plan().queries[label]]

        def as_shown(state: ProjectState) -> ProjectState:
            edits = state.edits.get(label, ClassEdits())
            if seen.queries is None and edits.queries is None:
                edits = edits.with_queries(planned, language)
            return state.changed(edits=state.edits | {label: edits})

        mine = self._project.state.edits | {label: seen.with_queries(typed, language)}
        self._project.save(self._project.state.changed(edits=mine), as_shown)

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
        folder, data, settings = self._project.folder, self._texts.data, state.settings
        if settings.is_on(LOOK_UP):
            return derived.look_up_plan(folder, data, settings.up_to(Stage.SPLIT), state.struck)
        names = frozenset[str]()
        if sources and sources.remote:
            names = derived.people(folder, data, settings.up_to(Stage.SPLIT))
        return derived.plan(
            folder,
            data,
            settings.up_to(Stage.QUERIES),
            budget_for(settings, sources),
            recipe_for(settings).snippets_wanted(settings, len(self._texts.corpus().classes)),
            tuple(state.edits.items()),
            state.struck,
            names.difference(state.released),
        )

    def exclude(self, snippet_ids: Collection[str], excluded: bool) -> None:
        def change(state: ProjectState) -> ProjectState:
            before, given = set(state.excluded), set(snippet_ids)
            return state.changed(excluded=sorted(before | given if excluded else before - given))

        self._project.apply(change)
