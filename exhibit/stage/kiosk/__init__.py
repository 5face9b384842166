"""A visit to the kiosk: its steps, and the screen at each."""
