"""Work that runs in a process of its own: its record, its files, the queue and the worker."""
