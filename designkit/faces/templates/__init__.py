"""Running Jinja templates in a sandbox."""
