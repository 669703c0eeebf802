"""Running a network on onnxruntime, with one text to each thread."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from webst_core.cores import cores

MAX_TOKENS, _MAX_CHARACTERS = 128, 3000
TOKENS = "embedded_tokens"  # a graph's first input. Looking them up outside keeps it small.
_MOST_THREADS = 8


def thread_count() -> int:
    return min(_MOST_THREADS, cores())


def open_session(model: str | bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or importing it starts reporting to its maker
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the texts run in parallel instead
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def open_tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
    return tokenizer.compile()


def token_ids(tokenizer: Any, text: str) -> list[int]:
    """Between a first and a last token that are the tokenizer's own."""
    return list(tokenizer.encode(" ".join(text[:_MAX_CHARACTERS].split())).ids)


def in_threads[Item, Output](work: Callable[[Item], Output], items: Iterable[Item]) -> list[Output]:
    with ThreadPoolExecutor(thread_count()) as threads:
        return list(threads.map(work, items))
