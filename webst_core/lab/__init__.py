"""Experiments: the arms, repeated over a grid of settings and many draws."""
