"""The pygame window. It only draws."""
