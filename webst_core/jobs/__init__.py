"""Work that runs in a process of its own: its files, the queue and the worker."""
