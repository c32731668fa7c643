"""Cards arranged on pages for a home printer."""
