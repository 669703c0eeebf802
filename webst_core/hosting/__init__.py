"""The HTTP side of the dashboard: who gets in, and what they download."""
