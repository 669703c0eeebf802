"""Taking markup and boilerplate out of snippets, and finding those not worth learning from."""

import html
import re
from collections import defaultdict
from collections.abc import Sequence

from webst_core.corpus.leaks import later_copies
from webst_core.sources.pool import LeftOut, Pool, Snippet
from webst_core.sources.source import Hit
from webst_core.text.language import is_foreign
from webst_core.text.tokens import words_of
from webst_core.wording import web_link

MAX_CHARACTERS = 600
_READ_CHARACTERS, _MAX_LINK = 4000, 2000
_HINT = re.compile(r"[<&\[\]{}*#=|'`]|://|^\w+ \d|^\d")
_MARKUP = [
    (re.compile(pattern, re.IGNORECASE | re.DOTALL), kept)
    for pattern, kept in [
        (r"<(script|style|ref)\b[^<>]*(?<!/)>.*?(?:</\1>|$)|<!--.*?(?:-->|$)", " "),
        (r"</?(?:a|b|i|u|em|strong|span|mark|sup|sub|code|small|font)(?:\s[^<>]*=[^<>]*)?>", ""),
        (r"</[a-z]\w*>|<[a-z]\w*(?:\s[^<>]*[=/][^<>]*|/)>|<(?:p|br|div|li|ul|td|tr|h\d)>", " "),
        (r"\{\{[^{}]*\}\}|\[\[(?:file|image|category):[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)", " "),
        (r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]", r"\1"),
        (r"\[([^\[\]]*)\]\([^()\s]*\)", r"\1"),
        (r"\[(?:\d{1,3}|edit|citation needed)\]|\'{2,}|\*{2,}|`+", ""),
        (r"https?://\S+|={2,}|(?<!\S)#{1,6} |\[\[|\]\]|\{\{|\}\}", " "),
        (r"^(?:\w{3,9}\.? \d\d?, \d{4}|\d\d? \w{3,9}\.? \d{4}|\d+ \w+ ago) (?:[-—·]|\.\.\.) ", ""),
    ]
]
_SENTENCE_END = re.compile(r"(?<=[.!?…|·]) ")
_STOCK = re.compile(
    r"(?:we|site|website) uses? cookies|accept (?:all )?cookies|cookie (?:policy|settings)"
    r"|enable javascript|javascript (?:is|must be) (?:disabled|enabled|required)"
    r"|all rights reserved|skip to (?:main )?content|jump to (?:navigation|search)"
    r"|(?:sign|log) in to (?:continue|read|view)|(?:subscribe to|sign up for) our newsletter"
    r"|from wikipedia, the free encyclopedia|no information is available for this page"
    r"|we would like to show you a description here|^read more\W*$|^click here"
    r"|(?:utilizamos|usamos|sitio utiliza) cookies|todos los derechos reservados"
)
_SHARED_BY_PAGES, _STOCK_WORDS = 5, 5


def clean_hit(hit: Hit) -> Hit:
    """A link is kept only to be shown. Nothing ever requests it."""
    text = " ".join(hit.text[:_READ_CHARACTERS].split())
    if _HINT.search(text):
        text = html.unescape(text)
        for pattern, kept in _MARKUP:
            text = pattern.sub(kept, text)
    if _STOCK.search(text.lower()):
        text = " ".join(s for s in _SENTENCE_END.split(text) if not _STOCK.search(s.lower()))
    text = " ".join(text.split()).removeprefix("...").removesuffix("...").strip()
    if len(text) > MAX_CHARACTERS:
        text = text[:MAX_CHARACTERS].rsplit(" ", 1)[0]
    link = web_link(hit.link) if len(hit.link) < _MAX_LINK else ""
    return Hit(text, " ".join(hit.title[:MAX_CHARACTERS].split()), link)


def clean_pool(pool: Pool, language: str) -> Pool:
    pool = pool.without(
        [s.id for s in pool.usable if is_foreign(s.text, language)], LeftOut.WRONG_LANGUAGE
    )
    pool = pool.without(_boilerplate(pool.usable), LeftOut.BOILERPLATE)
    usable = pool.usable
    return pool.without(
        [usable[at].id for at in later_copies([s.text for s in usable])], LeftOut.NEAR_COPY
    )


def _boilerplate(snippets: Sequence[Snippet]) -> list[str]:
    """Those made mostly of sentences that many pages of several classes share."""
    sentences = [_SENTENCE_END.split(snippet.text) for snippet in snippets]
    holders: dict[str, list[str]] = defaultdict(list)
    for snippet, own in zip(snippets, sentences, strict=True):
        for sentence in set(own):
            holders[sentence].append(snippet.web_label)
    stock = {
        sentence
        for sentence, labels in holders.items()
        if len(labels) >= _SHARED_BY_PAGES
        and len(set(labels)) > 1
        and len(words_of(sentence)) >= _STOCK_WORDS
    }
    return [
        snippet.id
        for snippet, own in zip(snippets, sentences, strict=True)
        if 2 * sum(len(each) for each in own if each in stock) > len(snippet.text)
    ]
