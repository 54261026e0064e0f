"""Tools for a model's text that every step shares: markup, sentences, words and units."""
