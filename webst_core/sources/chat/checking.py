"""Trying a language model with one small request that holds none of the user's texts."""

import secrets

from webst_core.errors import SourceError
from webst_core.events import ignore
from webst_core.queries.brief import Brief
from webst_core.sources.chat.endpoint import CHAT, open_endpoint
from webst_core.sources.chat.labelling import Labeller
from webst_core.sources.gate import Gate

_QUESTIONS = {"The dog barked all night.": "animals", "It will rain tomorrow.": "weather"}


def check_chat(gate: Gate) -> str:
    """Says how it answered, or raises `SourceError`."""
    endpoint = open_endpoint(CHAT)
    # A description of its own keeps each trial out of the cache.
    described = {"animals": "", "weather": "", "other": f"trial {secrets.token_hex(4)}"}
    brief, texts = Brief(descriptions=described, language="en"), list(_QUESTIONS)
    labeller = Labeller(endpoint, brief, "to try the connection", texts, len(texts))
    given, usage = labeller.label(texts, "Trying", ignore, gate)
    if not given:
        raise SourceError(f"{endpoint.model} answered, but not in the form that Webst asks for.")
    right = sum(given.get(text) == label for text, label in _QUESTIONS.items())
    return (
        f"{endpoint.model} got {right} of {len(texts)} easy texts right, in {usage.seconds:.1f} s."
    )
