"""What searchers did: episodes, feedback sessions, position bias."""
