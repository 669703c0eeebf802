"""A model that says whether a text entails a hypothesis."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from webst_core.errors import InputError
from webst_core.records import fingerprint
from webst_core.text.encoders.catalogue import ENTAILMENT, MOST_HYPOTHESES, REVISIONS
from webst_core.text.encoders.remembering import Report, remembered
from webst_core.text.encoders.runtime import (
    MAX_TOKENS,
    in_threads,
    open_session,
    open_tokenizer,
    thread_count,
    token_ids,
)

Pair = tuple[str, str]  # a text and a hypothesis

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MOST_HYPOTHESIS_TOKENS = 48
_TOKENS_A_SECOND = 1100  # on one core of a small server


def seconds_to_read(texts: Sequence[str], classes: int) -> float:
    """Roughly, on this machine."""
    tokens = sum(min(MAX_TOKENS, len(text) / 4 + 14) for text in texts)
    return tokens * min(classes, MOST_HYPOTHESES) / _TOKENS_A_SECOND / thread_count()


class EntailmentModel:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, pairs: Sequence[Pair]) -> NDArray[np.float32]:
        """The log odds of entailment."""
        return np.array(in_threads(self._network, pairs) if pairs else [], np.float32)

    def read_cached(self, pairs: Sequence[Pair], report: Report) -> NDArray[np.float32]:
        return remembered(fingerprint(REVISIONS[ENTAILMENT]), self.read, pairs, report)

    @cached_property
    def _network(self) -> Callable[[Pair], float]:
        from safetensors.numpy import load_file

        from webst_core.text.encoders import deberta

        try:
            config = json.loads((self._folder / "config.json").read_bytes())
            stored = load_file(self._folder / "model.safetensors")
            word_table = stored.pop(f"deberta.{deberta.WORD_TABLE}")
            weights = {
                name.removeprefix("deberta."): stored.pop(name).astype(np.float32)
                for name in list(stored)
            }
            graph = deberta.build_graph(weights, config)
            del weights  # the session makes a copy of its own
            session, tokenizer = open_session(graph), open_tokenizer(self._folder)
        except Exception as error:  # the loaders share no narrower class
            raise InputError(f"The entailment model is damaged. Delete {self._folder}.") from error

        def network(pair: Pair) -> float:
            (*text, separator), (_, *hypothesis, _) = (token_ids(tokenizer, each) for each in pair)
            ending = [separator, *hypothesis[:_MOST_HYPOTHESIS_TOKENS], separator]
            ids = text[: MAX_TOKENS - len(ending)] + ending
            ((entails, does_not),) = session.run(None, deberta.inputs_for(word_table, ids, config))[
                0
            ]
            return float(entails - does_not)

        return network
