"""The explorer as it is seen and touched."""
