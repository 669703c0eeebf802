"""A trained classifier, and its file. Nothing here reads a table or trains."""
