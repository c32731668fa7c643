"""Setting text and tables in columns and pages."""
