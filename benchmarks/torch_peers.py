"""SetFit and sentence-transformers, run by a Python of their own because they need torch.

It is given a JSON file that describes a job, and replaces it with the result. The seconds leave
out importing and loading the model.
"""

import json
import sys
import time
from pathlib import Path

exchange = Path(sys.argv[1])
job = json.loads(exchange.read_bytes())
if "labels" in job:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    started = time.perf_counter()
    arguments = TrainingArguments(
        str(exchange.parent),
        num_iterations=20,
        seed=job["seed"],
        save_strategy="no",
        report_to="none",
    )
    examples = Dataset.from_dict({"text": job["texts"], "label": job["labels"]})
    Trainer(model, arguments, train_dataset=examples).train()
    output = model.predict(job["scored"])
else:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(job["encoder"], device="cpu")
    model.max_seq_length = 128  # as Webst reads
    model.encode(job["scored"][:8])
    started = time.perf_counter()
    output = model.encode(job["scored"], normalize_embeddings=True)[:1]  # only the time is wanted
exchange.write_text(
    json.dumps({"seconds": time.perf_counter() - started, "output": output.tolist()})
)
