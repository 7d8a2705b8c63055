ANSWERS = {
    "bends_by_hand": """
g = lesson.numbers("bends_by_hand")
net = Network([g.W_1, g.W_2, g.W_3], [g.b_1, g.b_2, g.b_3])
bends = (np.flatnonzero(np.diff(net(np.arange(21)), 2)) + 1.0)[::-1]
""",
    "mend_distance": """
def distance(x_f, y_f, x_g, y_g):
    at_f = np.abs(y_f - np.interp(x_f, x_g, y_g))
    at_g = np.abs(y_g - np.interp(x_g, x_f, y_f))
    return max(*at_f, *at_g)
""",
    "another_parabola": """
from fractions import Fraction
g = lesson.numbers("another_parabola")
least_error = g.c * Fraction(g.b - g.a, g.n) ** 2 / 8
""",
    "best_shallow": """
from fractions import Fraction
def shallow_square(W):
    n = 2 * W + 1
    odd = range(n - 2, 0, -2)
    return Network([[[n]] * W, [[Fraction(4, n * n)] * W]], [[-j for j in odd], [0.5 / n**2]])
""",
    "build_sawtooth": """
def sawtooth(k):
    # T(t) = 1 - |2t - 1|
    between = [[[-2, -2], [2, 2]]] * (k - 1)
    return Network([[[2], [-2]], *between, [[-1, -1]]], [[-1, 1], *[[1, -1]] * (k - 1), [1]])
""",
    "too_few_pieces": """
piece_bound = np.prod(np.array(lesson.numbers("too_few_pieces").widths[1:-1]) + 1)
first_k = np.floor(np.log2(piece_bound)) + 1
""",
    "build_yarotsky": """
def yarotsky(m):
    # The teeth are scaled as they go, and the sum is carried by the first unit.
    tooth = np.array([0, 0.5, -1])
    total = [1, 0, 0] - tooth
    weights = [np.ones((3, 1))] + [[total, tooth, tooth]] * (m - 1) + [[total]]
    biases = [[0, 0, -0.5 / 4**s] for s in range(m)] + [[-(0.5 ** (2 * m + 3))]]
    return Network(weights, biases)
""",
    "beat_shallow": """
# Yarotsky's network with three terms, its first and last hidden layers trimmed: 24 slots.
winner = Network(
    [
        [[1], [1]],
        [[2, -4], [2, -4], [1 / 2, 1]],
        [[2, -4, 0], [-2 / 16 - 4 / 64, 4 / 16 + 8 / 64, 1]],
        [[4 / 64, 1]],
    ],
    [[0, -1 / 2], [0, -1 / 2, 0], [-1 / 2, 0], [-1 / 512]],
)
""",
    "price_of_accuracy": """
epsilon = float(lesson.numbers("price_of_accuracy").epsilon)
shallow_slots = 3 * np.ceil(((2 * epsilon) ** -0.5 - 1) / 2) + 1
deep_slots = 12 * np.ceil(-np.log2(8 * epsilon) / 2) - 2
""",
    "bracket_the_best": """
from fractions import Fraction
g = lesson.numbers("bracket_the_best")
at_least = Fraction(1, 8) / ((g.widths[1] + 1) * (g.widths[2] + 1)) ** 2
at_most = np.sort(g.errors)[0]
""",
}
