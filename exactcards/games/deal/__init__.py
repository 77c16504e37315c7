"""Hands dealt from any deck: several at once, redraws, biased draws, and dealing until something happens."""
