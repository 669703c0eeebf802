"""Language, tokens and features."""
