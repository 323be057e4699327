"""Signals, their fusion, and explanations."""
