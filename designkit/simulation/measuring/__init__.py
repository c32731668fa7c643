"""What workers count while they play."""
