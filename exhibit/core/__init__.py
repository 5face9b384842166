"""What every other package shares: units, pixels, placements, operators and errors."""
