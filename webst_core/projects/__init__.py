"""A project's state, texts, queries, runs and archives, as one user may use them."""
