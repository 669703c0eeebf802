"""Restaurant reviews with several labels each, and two ways of saving them."""

import random

import pandas as pd

REMARKS = {
    "food": ["the soup was tasty", "our pasta was cold", "lovely dessert", "stale bread"],
    "price": ["the bill was huge", "very cheap", "it cost a fortune", "a real bargain"],
    "service": ["the waiter was rude", "friendly staff", "we waited an hour", "a kind host"],
}


def reviews(count, seed=0):
    """Model-written."""
    chance, rows = random.Random(seed), []
    for number in range(count):
        labels = chance.sample(sorted(REMARKS), chance.choice([1, 1, 2, 2, 3]))
        remarks = " and ".join(chance.choice(REMARKS[label]) for label in labels)
        rows.append((f"Visit {seed}{number}: {remarks}", labels))
    return rows


ROWS, TEST = reviews(40), reviews(40, seed=1)


def as_csv(rows, write):
    frame = pd.DataFrame([(text, write(labels)) for text, labels in rows], columns=["note", "tags"])
    return frame.to_csv(index=False).encode()


def as_ticks(rows):
    ticks = [{"note": t} | {c: int(c in labels) for c in REMARKS} for t, labels in rows]
    return pd.DataFrame(ticks).to_csv(index=False).encode()
