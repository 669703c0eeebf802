"""An older model's `model.json`, as today's format has it. The file itself stays as it is."""

from typing import Any

_ARMS = {
    "Baseline": "baseline",
    "Web + filter": "filter",
    "Web, no filter": "no_filter",
    "Web, all trusted": "web_labels",
}


def upgraded_model(header: dict[str, Any]) -> dict[str, Any]:
    """Formats 2, 3, 5 and 6 only added fields that have defaults."""
    return _with_scorers(header) if header["version"] < 4 else header


def _with_scorers(header: dict[str, Any]) -> dict[str, Any]:
    """Until format 4, every model was one formula over five arrays."""
    model = dict(header["model"])
    encoder, off_topic_below = model.pop("encoder", None), model.pop("off_topic_below", None)
    shared = {"language": model["language"], "cut": model.pop("cut", "words")}
    words = {"vocabulary": model.pop("vocabulary"), "weighting": model.pop("features")}
    scorers = [
        {
            "kind": "words",
            "fields": shared | words,
            "arrays": {"weights": "weights.npy", "bias": "bias.npy"},
        }
    ]
    if encoder:
        # Format 1 has no direction and never asks for one, so any array of its size will do.
        direction = "topic_direction.npy" if header["version"] > 1 else "encoder_signature.npy"
        embedding = {"encoder": encoder, "pooling": "mean", "off_topic_below": off_topic_below}
        arrays = {
            "signature": "encoder_signature.npy",
            "weights": "embedding_weights.npy",
            "passage_bias": "bias.npy",
            "topic_direction": direction,
        }
        scorers.append({"kind": "embedding", "fields": shared | embedding, "arrays": arrays})
    card = header.get("card")
    if card:
        card = card | {"arm": _ARMS[card["arm"]]}
    return header | {"version": 4, "model": model, "scorers": scorers, "card": card}
