"""What people and programs call their columns."""

import regex


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


NAME_WORDS = 3  # a longer header is a question or a sentence, whose words say little

TEXT_NAMES = _words(
    "text texto content body sentence message document comment comments review reviews "
    "description feedback tweet utterance abstract narrative complaint verbatim sms post article "
    "comentario mensaje descripción kommentar nachricht beschreibung texte commentaire"
)
# Texts that usually stand beside the main one.
SIDE_TEXTS = _words(
    "title subject summary headline note notes agent reply resolution name address asunto título "
    "betreff titel"
)
LABEL_NAMES = _words(
    "label labels class category categories cats target topic tag tags intent sentiment theme y "
    "etiqueta clase categoría categoria tema kategorie klasse thema catégorie"
)
LABEL_WORDS = (LABEL_NAMES - {"y"}) | _words(
    "type team reason emotion polarity department queue stance spam rating stars score author "
    "classification genre section tipo typ"
)
IDS_AND_TIMES = _words(
    "id ids nr no num number key ref reference uuid guid index idx row unnamed "
    "date time timestamp year month week day hour created updated fecha datum zeit"
)
# They may repeat, but are seldom what someone wants to predict.
BOOKKEEPING = SIDE_TEXTS | _words(
    "split fold set annotator lang language source status state priority urgency level channel "
    "file filename user username customer sender from to email url link country city location "
    "timezone confidence count finished progress assignee reporter age gender ticket order case"
)
KNOWN = (
    TEXT_NAMES
    | LABEL_WORDS
    | (IDS_AND_TIMES - {"no"})
    | BOOKKEEPING
    | _words("question answer company vendor product term query")
    | {"discrete", "continuous", "string", "meta", "response", "open-ended response"}
)
GAPS = frozenset({"NA", "N/A", "n/a", "#N/A", "NULL", "null", "-", "?"})  # among numbers or dates

_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{L}+")


def name_holds(name: str, words: frozenset[str]) -> bool:
    """It also finds the words of `ticketId` and `ticket_id`."""
    own = [word.lower() for word in _WORD.findall(name)]
    return len(own) <= NAME_WORDS and not words.isdisjoint(own)


def is_label_name(name: str) -> bool:
    """Also with a number after it, as the second of two columns with one name has."""
    return regex.sub(r"[_ ]?\d+$", "", name.lower()) in LABEL_NAMES


def holds_known_word(name: str) -> bool:
    return name_holds(name, KNOWN)


def is_unnamed(name: str) -> bool:
    """As Webst calls a column that has no header."""
    return name.startswith("column ") and name.removeprefix("column ").isdecimal()
