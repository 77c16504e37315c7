"""Hands dealt from any deck: several at once, redraws, biased draws, and dealing until something happens."""

from exactcards.models.deal.hand import deal, deal_until

__all__ = ["deal", "deal_until"]
