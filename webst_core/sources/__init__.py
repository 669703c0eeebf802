"""Search services behind one interface, the reply cache, and fetching a pool of snippets."""
