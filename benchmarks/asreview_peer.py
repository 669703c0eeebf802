"""How many texts ASReview's default model reads. It runs in an environment of its own."""

import json
import math
import sys

import asreview
import numpy as np
import pandas as pd
from asreview.models.models import get_ai_config


def main() -> None:
    texts, wanted, starts, recall = json.load(sys.stdin)
    table, labels, counts = (
        pd.DataFrame({"title": "", "abstract": texts}),
        np.array(wanted, int),
        [],
    )
    for start in starts:
        cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
        simulation = asreview.Simulate(table, labels, cycle, print_progress=False)
        simulation.label(start)
        simulation.review()
        found = simulation._results["label"].astype(int).cumsum().to_numpy()
        counts.append(int(np.argmax(found >= math.ceil(recall * labels.sum()))) + 1)
    print(json.dumps(counts))


if __name__ == "__main__":
    main()
