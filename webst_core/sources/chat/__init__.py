"""A language model behind any OpenAI-compatible endpoint, which writes texts and labels them."""
