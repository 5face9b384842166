"""The curator's desk: drafts a show from a folder, checks it, proofs it and packs it."""
