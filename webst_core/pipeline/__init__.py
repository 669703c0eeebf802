"""The steps of a run. The pages, the commands and the estimator all come through here."""
