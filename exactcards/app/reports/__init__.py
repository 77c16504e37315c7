"""What each command works out. These functions run in a worker process, and return the text or data to show."""
