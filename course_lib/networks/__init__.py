"""Architectures, networks, and the functions that they compute."""

from course_lib.networks.architecture import Architecture, relu
from course_lib.networks.network import Network
from course_lib.networks.piecewise import PiecewiseLinear, sup_distance

__all__ = ["Architecture", "Network", "PiecewiseLinear", "relu", "sup_distance"]
