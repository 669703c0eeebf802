"""All that is stored: projects, their jobs, and finished runs."""
