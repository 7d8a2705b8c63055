"""Heuristic searches for certificates about the 1-2-1 class. They propose; course_lib proves."""
