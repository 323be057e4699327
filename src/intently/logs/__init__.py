"""Readers of users' files, one format to a file."""
