"""Files in, a Corpus out; statistics and splits."""
