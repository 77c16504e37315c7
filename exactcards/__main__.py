"""``python -m exactcards``."""

from exactcards.app.cli import main

main()
