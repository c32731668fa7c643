"""A tuck box for the deck: its measures, its net and its artwork."""
