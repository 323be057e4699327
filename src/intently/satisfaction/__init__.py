"""How well a search served its searcher: by their ratings, and by their behaviour."""
