ANSWERS = {
    "first_check": "import numpy\noutputs = numpy.maximum([-2.0, 0.0, 3.0], 0)",
    "first_function": "def unit(w, b, x):\n    t = w * x + b\n    return (t + abs(t)) / 2",
    "two_conventions": """
weight_matrices = our_L = len(range(lesson.numbers("two_conventions").their_L + 2)) - 1.0
""",
}
