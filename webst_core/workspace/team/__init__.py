"""People on a shared server: access, sharing, quotas, the operator's tools and backups."""
