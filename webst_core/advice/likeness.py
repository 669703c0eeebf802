"""How alike texts are, in the view that a model has of them."""

import numpy as np
from numpy.typing import NDArray

from webst_core.model.embedding_scorer import EmbeddingScorer
from webst_core.model.model import Model
from webst_core.text.arrays import unit_vectors
from webst_core.text.batch import Batch


def likeness(model: Model, texts: Batch, others: Batch) -> NDArray[np.float32]:
    """Cosines: a row for each of `texts`. Embeddings are measured from the mean of `others`."""
    texts, others = model.read(texts), model.read(others)
    if embedding := model.scorer(EmbeddingScorer):
        texts, others = texts.part(embedding.reads), others.part(embedding.reads)
        encoder = embedding.open()
        centre = others.embeddings(encoder).mean(axis=0) if len(others) > 2 else 0
        right = unit_vectors(others.embeddings(encoder) - centre)
        left = right if texts is others else unit_vectors(texts.embeddings(encoder) - centre)
        return np.asarray(left @ right.T, np.float32)
    language = model.description.language
    stems = others.stems(language)
    shared = texts.stems(language).over(list(stems.columns)) @ stems.values.T
    return np.asarray(shared.astype(np.float32).toarray())
