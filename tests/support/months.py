"""Model-written, model-labelled reports whose subjects change from month to month."""

import random

WORDS = {
    "flood": "river rain flood water bank levee boat wet",
    "fire": "smoke flames fire forest ash burn heat dry",
    "quake": "tremor quake fault rubble shake crack collapse magnitude",
    "cats": "kitten purr whiskers fur paws litter basket milk",
}


def reports(seed=0, **counts):
    chance, rows = random.Random(seed), []
    for label, count in counts.items():
        first, *others = WORDS[label].split()
        rows += [
            (f"The {first} and the {' '.join(chance.sample(others, 4))}", label)
            for _ in range(count)
        ]
    return chance.sample(rows, len(rows))


EXAMPLES = reports(flood=8, fire=8, quake=8)
