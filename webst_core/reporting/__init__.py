"""Charts, and the report that stakeholders read."""
