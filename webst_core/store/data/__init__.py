"""One project's files, rows, classes, labels and predictions. Callers check access."""
