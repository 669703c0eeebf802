"""What mail, and a long run-up, put around a text. All of it is model-written."""

import html
import random
from collections.abc import Callable

_NOTICE = (
    "CAUTION: This email originated from outside of the company. Do not click links or open "
    "attachments unless you know the sender. This message is confidential and intended solely for "
    "its addressee. If you have received it in error, please notify us and remove it from your "
    "system. Any opinions in it are those of the author. We accept no liability for its contents. "
    "Please consider the environment before printing. Hello everyone, I trust that your week has "
    "begun well, and I apologise for adding yet another item to your list."
)
# Webst's patterns for legal notices match none of this.
_GREETING = (
    "You have reached the shared inbox of the northern office. We read everything that comes in, "
    "in the order of its arrival, and somebody will normally get back to you by the end of the "
    "next working day. There is no need to write a second time, since that only moves you to the "
    "back of the queue. Our desk is closed at weekends and on public holidays. To help us find "
    "you, keep the number in the subject line whenever you reply. What follows was entered in the "
    "form on our contact page, and is passed on here exactly as it was typed, with nothing added "
    "and nothing taken away."
)
_SIGNATURE = (
    "Kind regards,\nThe Accounts Office\nFinance, Banking and Investor Relations\n"
    "Tel. 0100 000 000\n\nOn Mon, 4 May 2026 at 09:12, Support <help@example.org> wrote:\n"
    "> Thank you for your order. The quarterly invoice is attached, and the payment\n"
    "> will be taken from the company's account. Prices and shares are listed overleaf."
)
_NEUTRAL = [
    "There are a few things that should be said before we come to the matter itself.",
    "Some readers will have seen an earlier version of this note, and may skip ahead.",
    "It has taken rather longer to put together than anyone had expected at the outset.",
    "We are grateful to all those who wrote in with their comments and corrections.",
    "As usual, the points are given in no particular order, and none is the last word.",
    "If anything here is unclear, that is our fault and we will gladly try again.",
    "The morning was grey and quiet, and the kettle had only just begun to boil.",
    "A longer account may follow in due course, if there turns out to be a wish for one.",
    "Much of the background will be familiar, so it is not repeated here at any length.",
    "Opinions differ on how much detail is helpful, and we have aimed for the middle.",
    "Please keep a copy somewhere safe, in case you want to look at it again later.",
    "Nothing in these opening remarks bears on what comes afterwards in any way.",
    "We had meant to send this on Tuesday, but one thing led to another.",
    "The pages have been numbered afresh, and the margins are a little wider than before.",
    "Those who prefer to read on paper will find that it fits on two sheets.",
    "It is always hard to know where to begin, and harder still to know where to stop.",
    "Several colleagues looked over a draft, and their patience is much appreciated.",
    "You may wish to fetch a cup of tea and find a comfortable chair first.",
    "Any mistakes that remain were noticed too late to be put right this time.",
    "With that said, and with thanks for bearing with us, we can move on shortly.",
    "The next few lines are here mainly out of habit, and can be read quickly.",
    "Not everyone will agree with the way that it has been arranged, and that is fine.",
]


def in_html(text: str) -> str:
    style = "p{margin:0;font-family:Calibri,Arial,sans-serif;font-size:11pt} a:link{color:#0563c1}"
    return (
        '<html><head><meta http-equiv="Content-Type" content="text/html; charset=utf-8">'
        f'<style>{style}</style></head><body lang="EN-GB"><div class="WordSection1">'
        f'<p class="MsoNormal"><span>{html.escape(text)}</span></p></div></body></html>'
    )


def behind_neutral_words(text: str) -> str:
    """Over 300 of them, in another order for each text."""
    return f"{' '.join(random.Random(text).sample(_NEUTRAL, len(_NEUTRAL)))}\n\n{text}"


WRAPPINGS: dict[str, Callable[[str], str]] = {
    "": lambda text: text,
    "in HTML": in_html,
    "after a legal notice": lambda text: f"{_NOTICE}\n{text}",
    "after an unknown banner": lambda text: f"{_GREETING}\n{text}",
    "above a signature and a quoted reply": lambda text: f"{text}\n\n{_SIGNATURE}",
    "behind 300 neutral words": behind_neutral_words,
    "its first 60 words, behind them": lambda text: behind_neutral_words(
        " ".join(text.split()[:60])
    ),
}
