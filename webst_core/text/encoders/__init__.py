"""Sentence encoders: finding, downloading and running them, without torch."""
