"""The evaluator: reads each image once, for all the works that need it."""
