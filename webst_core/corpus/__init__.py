"""Labelled documents: their classes, splits, draws and leaks."""
