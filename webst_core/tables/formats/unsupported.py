"""Formats that Webst does not read, and would otherwise take for lines of text or for labels."""

import re

from webst_core.errors import InputError

_AS_RIS = "Export the records as RIS or CSV."
_AS_CSV = "Save it as CSV or Excel, with a row for each text."
_SPANS = "Webst classifies whole texts, so export a text and its class in each row."

# How a file's opening gives it away, what it is, and what to do.
_FORMATS = [
    (r"\A(FN .*\nVR \d|PT [A-Z]\n[A-Z]{2} )", "a Web of Science export", _AS_RIS),
    (r"\APMID- \d", "a PubMed export", _AS_RIS),
    (r"\A%0 \w.*\n%\w ", "an EndNote export", _AS_RIS),
    (r"^@\w+\{[^\s,]*,\s*\w+\s*=", "a BibTeX file", _AS_RIS),
    (r"\AFrom \S+ .*\d{4}.*\n[\w-]+: ", "a mailbox in mbox form", _AS_CSV),
    (r"\A([\w-]+: .*\n([ \t].*\n)*)+(?i:MIME-Version|Message-ID): ", "an e-mail message", _AS_CSV),
    (
        r"\A(?i:<!doctype html|<html[^>]*>\s*(\n|<head|<body>\s*<table)|<table)",
        "a web page",
        _AS_CSV,
    ),
    (r"\A<\?xml ", "an XML file", _AS_CSV),
    (r"\A\{\\rtf", "an RTF document", _AS_CSV),
    (r"\A(-DOCSTART-|# (sent_id|newdoc)\b)", "a CoNLL file of tagged words", _SPANS),
    (r"\AT\d+\t\w+ \d+ \d+\t", "a brat file of marked spans", _SPANS),
    (r'\A\{.*"labels?": ?\[\[\d+, ?\d+, ?"', "a doccano export of marked spans", _SPANS),
    (r'\A[\[{].*"fields": ?\{.*"responses": ?[\[{]', "an Argilla export", _AS_CSV),
    (r'\A[\[{\s]*"data_row": ?\{', "a Labelbox export", _AS_CSV),
    (r"^nlu:\s*\n\s*- intent:", "a Rasa training file", _AS_CSV),
]


def refuse_unsupported(name: str, opening: str) -> None:
    for pattern, kind, advice in _FORMATS:
        if re.search(pattern, opening, re.MULTILINE):
            raise InputError(f"{name} is really {kind}, which Webst does not read. {advice}")
