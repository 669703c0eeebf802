"""What people and programs call their columns."""

import regex


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


TEXT_NAMES = _words("text texto content body sentence message document")
LABEL_NAMES = _words("label class category etiqueta clase categoría target topic")

TEXT_HINTS = TEXT_NAMES | _words(
    "comment comments review reviews description feedback tweet utterance abstract narrative "
    "complaint verbatim sms post article comentario mensaje descripción kommentar nachricht "
    "beschreibung texte commentaire"
)
# Texts that usually stand beside the main one.
SIDE_TEXTS = _words(
    "title subject summary headline note notes agent reply resolution asunto título betreff titel"
)
STRONG_LABEL_HINTS = LABEL_NAMES | _words(
    "labels categories tag tags intent sentiment theme kategorie klasse thema tema categoria "
    "catégorie y"
)
LABEL_HINTS = STRONG_LABEL_HINTS | _words(
    "type team reason emotion polarity department queue stance spam rating stars score author "
    "classification genre section tipo typ"
)
IDS = _words(
    "id ids nr no num number key ref reference ticket uuid guid index idx row order case unnamed"
)
TIMES = _words("date time timestamp year month week day hour created updated fecha datum zeit")
# They may repeat, but are seldom what someone wants to predict.
BOOKKEEPING = SIDE_TEXTS | _words(
    "split fold set annotator lang language source status state priority urgency level channel "
    "file filename user username name customer sender from to email url link country city "
    "location timezone confidence count finished progress assignee reporter age gender"
)
# Survey tools and Orange write these in a second or third header row.
SUBHEADINGS = _words("discrete continuous string meta response") | {"open-ended response"}
KNOWN = (
    TEXT_HINTS
    | LABEL_HINTS
    | (IDS - {"no"})
    | TIMES
    | BOOKKEEPING
    | SUBHEADINGS
    | _words("question answer company vendor product term query")
)

_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{L}+")


def words_in(name: str) -> set[str]:
    """Also those of `ticketId` and `ticket_id`."""
    return {word.lower() for word in _WORD.findall(name)}


def is_bookkeeping(name: str) -> bool:
    words = words_in(name)
    return bool(words & BOOKKEEPING) and not words & LABEL_HINTS


def is_unnamed(name: str) -> bool:
    """As Webst calls a column that has no header."""
    return name.startswith("column ") and name.removeprefix("column ").isdecimal()
