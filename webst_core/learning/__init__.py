"""Learners, the self-training loop, recipes and the saved model."""
