"""A language model on loopback that knows some generated remarks, and plays any fault."""

import json
import random
import threading

from benchmarks.chat_server import ChatServer, completion, wanted_by

KEY = "sk-not-a-real-key-123456"
_LISTS = {
    "animals": "dog cat horse cow sheep goat tiger lion wolf bear rabbit mouse eagle duck goose "
    "frog snake whale shark deer monkey zebra camel otter",
    "food": "bread soup pasta cheese butter apple pear onion carrot rice bean cake honey salad "
    "pepper garlic lemon melon bacon sugar olive pizza noodle yogurt",
    "tools": "hammer wrench chisel drill ladder shovel rake pliers screw bolt nail axe clamp "
    "trowel sander lathe anvil mallet crowbar spade hinge rivet vise saw",
}
WORDS = {label: words.split() for label, words in _LISTS.items()}


def remarks(count, seed, several=False):
    """Model-written. A few of them show only a few of a class's words."""
    chance, rows = random.Random(seed), []
    for number in range(count):
        labels = [list(WORDS)[number % 3]]
        if several and chance.random() < 0.4:
            labels = chance.sample(list(WORDS), 2)
        words = " or ".join(word for label in labels for word in chance.sample(WORDS[label], 2))
        rows.append((f"Here is {words} at {seed}{number}", "; ".join(sorted(labels))))
    return rows


EXAMPLES, OWN, TEST = remarks(18, 1), [text for text, _ in remarks(90, 2)], remarks(90, 3)


def classes_of(text):
    return [label for label, words in WORDS.items() if set(words) & set(text.lower().split())]


class FakeChat(ChatServer):
    """It first plays `script`: for each request a (status, headers, body), a function, or None.

    It writes and labels rightly, but for the share `noise`. From request `stall_at` on, it waits.
    """

    def __init__(self):
        super().__init__(self._answer)
        self.script, self.requests, self.headers = [], [], []
        self.noise, self.stall_at, self.released = 0, None, threading.Event()
        self.always = None

    def __exit__(self, *details):
        self.released.set()
        super().__exit__(*details)

    def handle_error(self, request, address):
        """Cancelled clients are part of the tests."""

    @property
    def data(self):
        return [json.loads(request["messages"][1]["content"]) for request in self.requests]

    @property
    def asked(self):
        return [text for data in self.data for text in data.get("texts", {}).values()]

    @property
    def everything(self):
        return " ".join(request["messages"][1]["content"] for request in self.requests)

    def reply_to(self, request, headers):
        self.requests.append(request)
        self.headers.append(headers)
        if self.stall_at and len(self.requests) >= self.stall_at:
            self.released.wait()
        reply = self.script.pop(0) if self.script else self.always
        if callable(reply):
            reply = reply(request)
        return reply or super().reply_to(request, headers)

    def rightly(self, request):
        return json.dumps(self._answer(json.loads(request["messages"][1]["content"]), request))

    def _answer(self, data, request):
        if "texts" not in data:
            chance = random.Random(json.dumps(data))
            return {
                "texts": [self._write(data["class"], chance) for _ in range(wanted_by(request))]
            }
        several = "list of all the classes" in request["messages"][0]["content"]
        answers = {}
        for number, text in data["texts"].items():
            chance, found = random.Random(text), classes_of(text)
            if chance.random() < self.noise:
                found = [chance.choice(list(data["classes"]))]
            answers[number] = found if several else next(iter(found), None)
        return answers

    def _write(self, label, chance):
        if chance.random() < self.noise or label not in WORDS:
            label = chance.choice(list(WORDS))
        return f"It was {' and '.join(chance.sample(WORDS[label], 3))} on day {chance.random()}"


def said(content, finish_reason="stop", **usage):
    return 200, {}, completion(content, finish_reason, **usage)


def error(status, headers=None, **fields):
    return status, headers or {}, {"error": fields}
