"""Remote engines, one to a file: pure functions that build requests and read replies."""
