ANSWERS = {
    "mend_line_error": """
def line_error(m, c, a, b):
    x = np.array([a, b, np.clip(m / 2, a, b)])
    return np.abs(np.polyval([1, -m, -c], x)).max()
""",
    "best_line": """
from fractions import Fraction
g = lesson.numbers("best_line")
middle, best_error = Fraction(g.left + g.right, 2), Fraction((g.right - g.left) ** 2, 8)
best_slope, best_intercept = 2 * middle, best_error - middle**2
""",
    "best_unit": """
g = lesson.numbers("best_unit")
unit = Network([[[-3]], [[-4 * g.scale * g.left / 9]]], [[g.left], [g.scale * g.left**2 / 18]])
""",
    "within_budget": """
def within_budget(d, layers, width, slots):
    d = np.array(d)
    used = [len(d) - 2, d[1:-1].max(initial=0), d[1:] @ (d[:-1] + 1)]
    return np.all(np.array(used) <= [layers, width, slots])
""",
    "lopsided_plateau": """
g = lesson.numbers("lopsided_plateau")
by_width_two, by_width_one, by_constants = np.sort(np.abs([g.left, 0, g.right])) / 2
""",
    "sparse_valley": """
g = lesson.numbers("sparse_valley")
valley = Network(
    [[[1 / g.bottom], [0], [3]], [[g.bottom * (g.climb + 1), 0, -1 / 3]]], [[-1, 0, 0], [0]]
)
""",
    "steep_step": """
g = lesson.numbers("steep_step")
least_n, uniform_error = (g.height * round(1 / g.tolerance)) ** 2 // 3 + 1, float(g.height)
""",
    "mend_proof": "faulty_step, repair = '(A)', 'G'",
    "read_claim": """
pinned_down = dict.fromkeys(["norm", "counting rule", "cap on hidden layers", "activation"], 0)
pinned_down |= dict.fromkeys(["domain", "parameter range", "output dimension", "cap on width"], 1)
""",
    "nested_classes": "claims = {letter: letter in 'bg' for letter in 'gfedcba'}",
    "bracket_best_error": """
g = lesson.numbers("bracket_best_error")
at_least, at_most = np.array([g.proved[2], g.found[0]])
""",
}
