"""Relevant words, ranked queries and their shares (sections 2 to 4 of the method)."""
