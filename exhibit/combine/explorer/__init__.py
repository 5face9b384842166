"""A weighted average that gestures steer, after AverageExplorer (Zhu, Lee and Efros, 2014)."""
