"""SetFit, run by a Python of its own because it needs torch and an older `tokenizers`.

It is given a JSON file of texts, labels, scored and seed, and replaces it with predictions.
"""

import json
import sys
from pathlib import Path

from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments

exchange = Path(sys.argv[1])
job = json.loads(exchange.read_bytes())
model = SetFitModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
arguments = TrainingArguments(
    str(exchange.parent), num_iterations=20, seed=job["seed"], save_strategy="no", report_to="none"
)
examples = Dataset.from_dict({"text": job["texts"], "label": job["labels"]})
Trainer(model, arguments, train_dataset=examples).train()
exchange.write_text(json.dumps(model.predict(job["scored"]).tolist()))
