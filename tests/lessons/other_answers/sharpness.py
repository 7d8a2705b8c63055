ANSWERS = {
    "hunt": """
from course_lib import Network
g = lesson.numbers("hunt")
def lowest(t):
    row = [t if entry > 0 else -t for entry in g.x]
    return Network([[row, row], [[-t, -t]]], [[t, t], [t - g.B]])
theta, theta_moved = lowest(g.B - g.delta), lowest(g.B)
""",
    "largest_by_hand": """
g = lesson.numbers("largest_by_hand")
promised = g.delta * BoundedClass(Architecture(g.widths), g.B, g.R).C_L
attained = promised - g.widths[1] * (g.widths[0] ** 0.5 * g.R + 1) * g.delta**2
""",
    "beat_the_corner": """
before = np.array([-1, -1, 1, 1, -0.75, -0.75, 0])
after = (-1, -1, 1, 1, 0.75, 0.75, 1)
at_input = [-1.0]
""",
    "midpoints_by_hand": """
g = lesson.numbers("midpoints_by_hand")
proof_cells = next(m for m in itertools.count(1) if 2 * g.B / m * g.C_L <= g.eps)
midpoint_cells = np.ceil(proof_cells / 2)
midpoint_size = int(midpoint_cells) ** g.P
""",
    "mend_sensitivities": """
def layer_sensitivities(widths, B, R):
    gains = np.array([np.prod(B * np.array(widths[l:])) for l in range(2, len(widths) + 1)])
    sizes = itertools.accumulate(widths[:-2], lambda a, d: B * d * a + B, initial=R)
    return np.array([gains * list(sizes), gains])
""",
    "best_per_layer": """
g = lesson.numbers("best_per_layer")
family = BoundedClass(Architecture([1, g.width, 1]), g.B, g.R)
layer_cells = np.array(better_grids.per_layer_grid(family, g.eps).cells, dtype=float)
""",
    "trim_a_grid": """
def choose_cells(s, B, eps):
    cost = B * np.array(s)
    m = np.ceil(len(s) * cost / eps)
    for j in np.argsort(m):
        left = eps - np.sum(cost / m) + cost[j] / m[j]
        m[j] = min(m[j], np.ceil(cost[j] / left))
    return m
""",
    "count_functions": """
def count_functions(values):
    thetas = list(itertools.product(values, repeat=4))
    outputs = Architecture([1, 1, 1]).evaluate(thetas, np.linspace(-1, 1, 25)[:, None])
    return len(np.unique(outputs.round(9), axis=0))
""",
    "share_of_logarithm": "share_saved = 1 - math.log(2**19000) / math.log(2**20000)",
    "what_sharp_means": "claims = {letter: letter in 'df' for letter in 'fedcba'}",
}
