"""Asking search engines, and merging what they find."""
