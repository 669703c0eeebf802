"""What to label next, what looks wrong, and why a text got its class."""
