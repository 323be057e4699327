"""Markup to text, terms and vectors."""
