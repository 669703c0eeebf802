"""One module for each kind of file. Each turns its content into a `Stream` of rows."""
