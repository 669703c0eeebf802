"""The dashboard. `views/` holds one script for each step; what they share sits here."""
