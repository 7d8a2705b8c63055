ANSWERS = {
    "cover_the_constants": """
g = lesson.numbers("cover_the_constants")
centres = {g.B - (2 * k + 1) * g.eps for k in range(g.most)}
""",
    "find_the_gap": """
g = lesson.numbers("find_the_gap")
missed_line = np.array([g.B - 0.3 * g.step, -g.B + 0.3 * g.step])
""",
    "round_to_grid": """
def round_to_grid(theta, B, m):
    edges = np.linspace(-B, B, m + 1)
    cells = np.digitize(theta, edges[1:-1])
    return [(edges[k] + edges[k + 1]) / 2 for k in cells]
""",
    "grid_by_hand": """
g = lesson.numbers("grid_by_hand")
grid = BoundedClass(Architecture(g.widths), g.B, g.R).grid_cover(g.eps)
delta, intervals, exponent = grid.delta, grid.cells_per_axis, len(grid[0].parameters)
""",
    "mend_grid_size": "grid_size = lambda P, B, C_L, eps: math.prod([-(-2 * B * C_L // eps)] * P)",
    "log_bound": """
def log_bound(widths, B, C_L, eps):
    return np.dot(widths[1:], np.add(widths[:-1], 1)) * (np.log(eps + 2 * B * C_L) - np.log(eps))
""",
    "hide_from_sample": """
middle = np.mean(lesson.numbers("hide_from_sample").sample[-2:])
bump = Network([[[1], [-1]], [[-30, -30]], [[-1]]], [[-middle, middle], [1], [0]])
""",
    "largest_resolution": "from fractions import Fraction\nresolution = Fraction(1, 20)",
    "sample_radius": """
g = lesson.numbers("sample_radius")
radius = np.sqrt(np.mean(np.full(g.n, g.eps) ** 2))
needs_random_sample = converse_holds = np.False_
""",
    "bound_against_truth": """
g = lesson.numbers("bound_against_truth")
family = BoundedClass(Architecture(g.widths), g.B, g.R)
theorem_gives = family.covering_bound(g.eps)
covering_number, shows_richness = family.activation_bounds[-1] / g.eps, False
""",
}
