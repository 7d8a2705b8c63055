"""Everything that a lesson of Counting and Covering Neural Networks imports."""

from course_lib.networks import Architecture, Network, PiecewiseLinear, relu, sup_distance
from course_lib.theory import BoundedClass, Budget, GridCover

__all__ = [
    "Architecture",
    "BoundedClass",
    "Budget",
    "GridCover",
    "Network",
    "PiecewiseLinear",
    "relu",
    "sup_distance",
]
