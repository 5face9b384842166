"""Face space: pictures as points whose axes mix shape and colour."""
