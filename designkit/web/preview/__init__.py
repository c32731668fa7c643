"""The local page that follows the designer's files."""
