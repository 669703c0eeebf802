"""A generated BERT, for the tests that need an encoder but not one that understands.

Its layers hardly change a token, and words that begin alike get like vectors. So texts are close
when they share words.
"""

import json
import string
import zlib

import numpy as np
import wordfreq
from safetensors.numpy import save_file

WIDTH, LAYERS, POSITIONS = 96, 2, 512
ENGLISH_VOCABULARY = 30522  # the size by which Webst knows a BERT that reads only English
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
STEM_LETTERS = 5


def write_tiny_bert(folder, english_only=True):
    size = ENGLISH_VOCABULARY if english_only else ENGLISH_VOCABULARY + 1
    vocabulary = _vocabulary(size)
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "hidden_size": WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": 2,
        "layer_norm_eps": 1e-12,
        "vocab_size": size,
    }
    folder.mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(_tokenizer(vocabulary)))
    save_file(_weights(vocabulary), folder / "model.safetensors")
    return folder


def _vocabulary(size):
    characters = [*string.ascii_lowercase, *string.digits]
    pieces = [*SPECIAL, *characters, *string.punctuation, *(f"##{each}" for each in characters)]
    return list(dict.fromkeys(pieces + wordfreq.top_n_list("en", size)))[:size]


def _tokenizer(vocabulary):
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "strip_accents": True,
            "lowercase": True,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {piece: number for number, piece in enumerate(vocabulary)},
        },
    }


def _weights(vocabulary):
    random = np.random.default_rng(len(vocabulary))
    vectors = random.normal(size=(len(vocabulary), WIDTH))
    stems = [zlib.crc32(piece[:STEM_LETTERS].encode()) % len(vectors) for piece in vocabulary]
    weights = {
        "embeddings.word_embeddings.weight": vectors[stems],
        "embeddings.position_embeddings.weight": random.normal(0, 0.05, (POSITIONS, WIDTH)),
        "embeddings.token_type_embeddings.weight": np.zeros((2, WIDTH)),
    }
    norms, dense = ["embeddings.LayerNorm"], []
    for number in range(LAYERS):
        layer = f"encoder.layer.{number}"
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        dense += [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        dense += [
            f"{layer}.{part}.dense" for part in ("attention.output", "intermediate", "output")
        ]
    for name in norms:
        weights[f"{name}.weight"] = np.ones(WIDTH)
        weights[f"{name}.bias"] = np.zeros(WIDTH)
    for name in dense:
        weights[f"{name}.weight"] = random.normal(0, 0.02, (WIDTH, WIDTH))
        weights[f"{name}.bias"] = np.zeros(WIDTH)
    return {name: array.astype(np.float32) for name, array in weights.items()}
