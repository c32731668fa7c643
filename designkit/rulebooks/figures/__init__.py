"""Covers, pictures of cards and of the table, and the list of components."""
