"""Table specs: reading them, working out their cells, and writing the files that they generate."""

from exactcards.tables.build import table

__all__ = ["table"]
