ANSWERS = {
    "forward_by_hand": """
g = lesson.numbers("forward_by_hand")
h_1 = tuple(max(0, u * g.x[0] + v * g.x[1] + b) for (u, v), b in zip(g.W_1, g.b_1))
output = Network([g.W_1, g.W_2], [g.b_1, g.b_2])([g.x])
""",
    "mend_forward": """
def forward(weights, biases, x):
    z = weights[0] @ x + biases[0]
    return list(z) if len(weights) == 1 else forward(weights[1:], biases[1:], z * (z > 0))
""",
    "slots_by_hand": """
d = np.array(lesson.numbers("slots_by_hand").widths)
slots_per_map = d[1:] * d[:-1] + d[1:]
slots = slots_per_map.sum()
""",
    "count_slots": "count_slots = lambda d: np.dot(d[1:], d[:-1]) + np.sum(d[1:])",
    "expose_formula": "exposing_widths = np.array([2, 1, 1, 1, 9])",
    "formula_out_of_range": """
g = lesson.numbers("formula_out_of_range")
formula_says, true_slots = g.w * (g.d - g.w + 1) + 1, Architecture([g.d, 1]).slots
""",
    "build_ramp": """
g = lesson.numbers("build_ramp")
rise = g.end - g.start
ramp = Network([[[1]], [[-1]], [[-1]]], [[-g.start], [rise], [rise]])
""",
    "judge_claims": "claims = {letter: letter in 'ad' for letter in 'edcba'}",
    "three_maps": "each_map, in_all = (16, 10, 3), 29.0",
    "no_hidden_layer": "import sympy\nweight_slots = bias_slots = sympy.Integer(1)",
    "places_and_values": """
g = lesson.numbers("places_and_values")
places, values = 13, Network([g.W_1, g.W_2], [g.b_1, g.b_2]).nonzeros
""",
    "equal_slots": """
first_pair = [(1, 5, 1), (1,) * 9]
second_pair = [np.array([1, 2, 2, 2, 1]), np.array([1, 6, 1])]
""",
}
