"""What mail puts around a message: quoted replies, signatures and legal notices."""

import re

from webst_core.text.passages import sentences_of, word_count

_FEWEST_WORDS = 3  # a shorter message only points to what it quotes
_SIGNATURE_WORDS = 60


def _line(pattern: str) -> re.Pattern[str]:
    """Any line but the first. Beginning with a literal makes the search several times quicker."""
    return re.compile(rf"\n[ \t]*+(?:{pattern})[ \t\r]*$", re.IGNORECASE | re.MULTILINE)


_WROTE = (
    r"(?:On|El|Am|Le|Il|Em|Op) [^\n]{3,200}?(?:\n[^\n]{0,100}?)?"
    r"\b(?:wrote|escribió|schrieb|a écrit|ha scritto|escreveu|schreef)\b[^\n:]{0,100}:"
)
_QUOTED = _line(rf"(?:{_WROTE}\s{{0,9}}\n)?>[^\n]*")
_EARLIER_MESSAGE = _line(
    rf"{_WROTE}|-{{2,40}} ?(?:Original Message|Mensaje original|Ursprüngliche Nachricht"
    r"|Message d.origine) ?-{2,40}"
    r"|(?:From|De|Von) ?:[^\n]+\n[ \t]*(?:Sent|Date|Enviado(?: el)?|Gesendet|Envoyé) ?:[^\n]+"
)
_FORWARDED = re.compile(r"forwarded message|mensaje reenviado|weitergeleitete|transféré", re.I)
_SIGNATURE_MARK = _line("--")
_REGARDS = r"(?:(?:with )?(?:kind|best|warm)(?:est)?|thanks (?:and|&)) regards"
_SIGN_OFF = _line(
    rf"(?:{_REGARDS}|regards|best(?: wishes)?|all the best|(?:yours )?sincerely|yours \w+ly|cheers"
    r"|(?:many )?thanks(?: again| in advance)?|thank you|(?:un )?saludos?(?: cordiales)?"
    r"|atentamente|(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?|(?:bien )?cordialement)[,.!]?"
    rf"|{_REGARDS},[^\n]+|Sent from my [^\n]{{1,40}}|Get Outlook for \w+"
)
_ON_ONE_LINE = re.compile(r"(?<=[.!?] )(?:Kind|Best|Warm) [Rr]egards,|(?<= )-{5}Original Message-")

_MAIL = r"(?:e-?mail|message|communication|transmission)s?"
_NOTICE_WORDS = ("mail", "message", "communication", "transmission", "recipient", "sender")
_NOTICE = re.compile(
    rf"\b{_MAIL} (?:\w+ ){{1,3}}(?:outside|an external)\b|\bexternal (?:e-?mail|sender)\W*$"
    r"|\b(?:do not|don.t) (?:click|open)\b.{0,90}\bunless\b"
    rf"|\bthis {_MAIL}\b.{{0,90}}\b(?:confidential|privileged|intended (?:solely|only))\b"
    r"|\bif you\b.{0,30}\b(?:received\b.{0,30}\b(?:in error|by mistake)|intended recipient)"
    r"|\b(?:views|opinions)\b.{0,60}\bthose of the (?:author|sender|writer)"
    r"|\b(?:accepts? no|not accept(?: any)?) (?:liability|responsibility)\b"
    r"|\benvironment before (?:you )?print|\bscanned for viruses\b",
    re.IGNORECASE,
)


def own_words(text: str) -> str:
    """The message itself. Nothing is set aside that would leave next to nothing."""
    for without in (_quoted_lines, _earlier_messages, _notices, _signature):
        rest = without(text)
        if len(rest) < len(text) and word_count(rest) >= _FEWEST_WORDS:
            text = rest.strip()
    return text


def _quoted_lines(text: str) -> str:
    return _QUOTED.sub("", f"\n{text}") if ">" in text and "\n" in text else text


def _earlier_messages(text: str) -> str:
    found = "\n" in text and _EARLIER_MESSAGE.search(text)
    if not found or _FORWARDED.search(text, 0, found.start()):
        return text
    return text[: found.start()]


def _notices(text: str) -> str:
    lower = text.lower()
    may_have_one = any(word in lower for word in _NOTICE_WORDS)
    if not (may_have_one and _NOTICE.search(" ".join(text.split()))):
        return text
    sentences = sentences_of(text)
    return "".join(each for each in sentences if not _NOTICE.search(" ".join(each.split())))


def _signature(text: str) -> str:
    if "\n" not in text:
        found = ("egards," in text or "-----" in text) and _ON_ONE_LINE.search(text)
        return text[: found.start()] if found else text
    mark = "--" in text and _SIGNATURE_MARK.search(text)
    if mark and _is_signature(text[mark.end() :], 3 * _SIGNATURE_WORDS):
        text = text[: mark.start()]
    for found in _SIGN_OFF.finditer(text, max(0, len(text) - 12 * _SIGNATURE_WORDS)):
        before, after = text[: found.start()], text[found.end() :]
        # "Thanks." may also open a message, which then goes on in sentences.
        goes_on = not found[0].rstrip().endswith(",") and after.strip().endswith((".", "?"))
        if word_count(before) >= _FEWEST_WORDS and _is_signature(after) and not goes_on:
            return before
    return text


def _is_signature(rest: str, most_words: int = _SIGNATURE_WORDS) -> bool:
    return word_count(rest) <= most_words
