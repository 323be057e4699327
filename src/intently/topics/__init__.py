"""The topic tree, and which topics a result has."""
