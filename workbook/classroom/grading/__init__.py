"""Grading: rebuild each hand-in, run it confined, and save its marks."""
