"""Grouping results by what the searcher may mean. Pure functions."""
