"""Search engines, one to a file."""
