"""File formats in and out, and which columns of a table are what."""
