"""The show file: its model, and loading it with every mistake located."""
