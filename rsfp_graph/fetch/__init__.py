"""Downloads of real releases."""
