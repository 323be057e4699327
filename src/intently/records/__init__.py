"""Frozen, typed records that every layer shares."""
