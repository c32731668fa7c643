"""Listeners, which count what happens while workers play. The metrics are built on them."""
