"""The command line and the page, and what each of them works out."""
