"""One folder for each recipe: its options, tuning, planner and trainer."""
