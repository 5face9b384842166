"""Looks at a folder, and drafts a show that suits what is in it."""
