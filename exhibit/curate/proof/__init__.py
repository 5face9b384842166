"""The proof: one web page of a show's pictures, members, audit and wall labels."""

from exhibit.curate.proof.writing import proof

__all__ = ["proof"]
