ANSWERS = {
    "risk_by_hand": """
g = lesson.numbers("risk_by_hand")
losses = lambda pairs: np.clip(abs(np.array(pairs) @ [g.w, -1]), 0, 1)
risk, empirical_risk = round(losses(g.urn) @ g.chances, 2), round(losses(g.sample).mean(), 2)
""",
    "loss_constants": """
g = lesson.numbers("loss_constants")
corners = [(t, y) for t in (-g.A, g.A) for y in (-g.Y, g.Y)]
largest_loss = max((t - y) ** 2 for t, y in corners)
steepest_slope = max(2 * (t - y) for t, y in corners)
""",
    "fool_the_sample": """
p, q, r = lesson.numbers("fool_the_sample").inputs
# A steep zigzag through the three inputs, which is negative half of the time.
turns = np.array([0, p + q, q + r]) / 2
impostor = Network([[[1], [1], [1]], [[1e3, -2e3, 2e3]]], [-turns, [-1e3 * p]])
""",
    "longest_list": """
from bisect import bisect_right
g = lesson.numbers("longest_list")
margin = lambda N: deviation_bound(math.log(N), 0, g.n, g.eta, g.M)
candidates = bisect_right(range(1, 10**7), g.t, key=margin)
""",
    "mend_bound": """
from decimal import Decimal
def gap_bound(P, B, C_L, eps, n, eta, M, rho):
    N = Decimal(1 + 2 * B * C_L / eps) ** P
    return rho * eps + M * float(((2 * N / Decimal(eta)).ln() / 2 / n).sqrt()) + rho * eps
""",
    "measure_gap": """
def largest_gap(losses, risks):
    return max(abs(sum(row) / len(row) - risk) for row, risk in zip(losses, risks))
""",
    "points_needed": """
from bisect import bisect_left
def points_needed(log_N, eps, target, eta, M, rho):
    bound = lambda n: 2 * rho * eps + M * math.sqrt((log_N - math.log(eta / 2)) / 2 / n)
    return 1.0 + bisect_left(range(1, 10**12), True, key=lambda n: bound(n) <= target)
""",
    "choose_width": """
n, W = lesson.numbers("choose_width").n, np.arange(1, 31)
log_N = (3 * W + 1) * np.log(1 + 4 * (8 * W + 1) / 1e-5)
totals = 0.5 / (2 * W + 1) ** 2 + 4e-5 + np.sqrt(2 * (log_N + np.log(40)) / n)
best_width, guarantee = W[totals.argmin()], round(totals.min(), 5)
""",
    "pick_rung": """
def pick_rung(weights, biases, eta):
    k = np.ceil(np.log2(max(1, np.abs(Network(weights, biases).parameters).max())))
    return np.array([2**k, eta / 2 ** (k + 1)])
""",
    "better_cover": """
g = lesson.numbers("better_cover")
new, old = (deviation_bound(math.log(N), 0, 77) for N in (g.new_N, g.old_N))
term_ratio, points_ratio = round(new / old, 2), round((new / old) ** 2, 2)
""",
    "read_the_bound": "claims = {letter: letter in 'be' for letter in 'gfedcba'}",
}
