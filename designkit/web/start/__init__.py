"""The start page, and the server that holds it and one game's live page."""
