"""How many queries there can be, and how long."""

MAX_QUERIES_PER_CLASS = 200
MAX_QUERY_CHARACTERS = 300  # Wikipedia's limit
