"""Budgets, the perturbation lemma, covers and what follows from them."""

from course_lib.theory.bounded_class import BoundedClass
from course_lib.theory.budget import Budget
from course_lib.theory.grid_cover import GridCover

__all__ = ["BoundedClass", "Budget", "GridCover"]
