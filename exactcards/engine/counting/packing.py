"""Several small counts in one int."""

from collections.abc import Iterable


class Packing:
    """Gives each count a field of `width` bits, the first lowest.

    Moving cards is then one addition, and a pile hashes as fast as any int. With a width of 4 bits, the counts
    (3, 0, 2) are 0x203, and taking away one card of the last kind gives 0x203 - 0x100.
    """

    def __init__(self, fields: int, width: int) -> None:
        self.width, self.bits = width, fields * width
        self.field_mask = (1 << width) - 1

    def pack(self, counts: Iterable[int]) -> int:
        return sum(count << self.width * place for place, count in enumerate(counts))

    def unpack(self, packed: int) -> tuple[int, ...]:
        return tuple([packed >> shift & self.field_mask for shift in range(0, self.bits, self.width)])

    def size(self, packed: int) -> int:
        """Return the sum of the counts, which must be below `field_mask`. It works as casting out nines does."""
        return packed % self.field_mask
