"""``python -m exactcards``."""

from exactcards.cli import main

main()
