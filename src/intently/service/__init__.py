"""The use cases, behind the Intently object."""
