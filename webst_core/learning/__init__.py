"""The self-training loop, and what it asks of a trainer."""
