"""From HTML and its entities to the text that a reader would see."""

import html
import re

_BLOCKS = "p div br li tr td th h1 h2 h3 h4 h5 h6 blockquote pre hr table ul ol dd dt"
_TAGS = "|".join(f"{_BLOCKS} html head body style span a b i u em strong font img meta".split())
# "How do I centre a <div>?" is about a tag. Markup closes its tags, or gives them attributes.
_MARKUP = re.compile(rf"</(?:{_TAGS})>|<br ?/?>|<(?:{_TAGS})\s+[\w:-]+=|<!doctype html", re.I)
# Some feeds put a space where an entity's ampersand was.
_ENTITY = re.compile(
    r"(?=[ &#qan])"  # which only spares trying the rest at every letter
    r"(?:&(#?\w{1,30};)| ?(?<!\w)(#(?:3[469]|1[3-5]\d|82\d\d);)|\b(quot;|amp;|nbsp;))"
)
_NOT_SHOWN = ("head", "script", "style")
_SET_APART = (
    "//blockquote[@type='cite']|//*[contains(@class, 'gmail_signature')]|//*[@id='Signature']"
    "|//blockquote[contains(@class, 'gmail_quote')]"
)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LINE_END = "\u2028"


def without_markup(text: str) -> str:
    if "<" in text and _MARKUP.search(text):
        return _shown(text)
    if ";" not in text:
        return text
    plain = _ENTITY.sub(lambda found: html.unescape(f"&{found[1] or found[2] or found[3]}"), text)
    return _shown(plain) if "<" in plain and _MARKUP.search(plain) else plain


def _shown(markup: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    page = etree.fromstring(f"<html>{_CONTROL.sub(' ', markup)}".encode(errors="replace"), parser)
    etree.strip_elements(page, *_NOT_SHOWN, with_tail=False)
    for element in page.xpath(_SET_APART):
        element.clear(keep_tail=True)
    blocks = list(page.iter(*_BLOCKS.split()))
    for block in blocks:
        block.text = _LINE_END + (block.text or "")
        if block.tag != "br":
            block.tail = _LINE_END + (block.tail or "")
    text = etree.tostring(page, method="text", encoding="unicode")
    # Plain text with a link or a bold word in it keeps its own lines.
    lines = text.split(_LINE_END) if blocks else text.splitlines()
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
