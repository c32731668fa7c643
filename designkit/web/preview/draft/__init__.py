"""Counts and options that are changed on the page and not yet in the files."""
