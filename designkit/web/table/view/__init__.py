"""What each seat is shown. This runs in the worker that holds the game, and only plain data leaves it."""
