"""Playtests, rulebooks and downloads, which run in child processes."""
