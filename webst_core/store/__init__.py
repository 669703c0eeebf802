"""All that is stored: the SQL, who may use what, and how much room it takes."""
