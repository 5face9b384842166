"""How two views of one place are matched."""
