"""Which rows of a table are its header, and which columns hold its texts and labels."""
