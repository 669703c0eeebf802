"""Errors whose messages are written for the user: what failed, and what to do next."""


class WebstError(Exception):
    """The base of every error that Webst raises on purpose."""


class InputError(WebstError, ValueError):
    """A file, an option or an edit cannot be used."""


class SourceError(WebstError):
    """A search source did not answer properly. Trying again later may work."""


class DownloadError(WebstError):
    """An encoder is not on this machine, and could not be downloaded."""


class AccessError(WebstError):
    """This user may not see or change that."""


class ConflictError(WebstError):
    """Someone else changed the same thing first."""


class StorageError(WebstError):
    """The disk, or the user's share of it, is full."""
