"""Running a shared server: sharing, the operator's tools, and backups."""
