"""Measurements on public data, which is not part of the project. See docs/benchmarks.md."""
