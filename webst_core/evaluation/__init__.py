"""The result of a run, how results compare, and the verdict."""
