"""Measures and simulated searchers."""
