"""Loading and running the designer's rules.py, and explaining its errors."""
