"""How a file is meant: its dialect, its header, and its columns of texts and of labels."""
