"""A playing show: the supervisor, the wall, and the watch loop that feeds it."""
