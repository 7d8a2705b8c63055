ANSWERS = {
    "mend_packing_test": """
def is_packing(distances, eps):
    return (distances <= 2 * eps).sum() == len(distances)
""",
    "greedy_cover": """
def greedy_centres(distances, eps):
    farthest_first = [len(distances) - 1]
    while (gaps := distances[farthest_first].min(axis=0)).max() > eps:
        farthest_first.append(gaps.argmax())
    return np.array(farthest_first)
""",
    "distance_between_lines": """
from course_lib import sup_distance
g = lesson.numbers("distance_between_lines")
one, other = Network([[[g.w_1]]], [[g.b_1]]), Network([[[g.w_2]]], [[g.b_2]])
line_distance = sup_distance(one, other, (-1, 1))
smallest_radius = line_distance / 2
""",
    "cover_the_lines": """
ticks = np.arange(-1, 1.1, 0.4)
my_centres = np.array([(w, b) for i, w in enumerate(ticks) for b in ticks[i % 2 :: 2]])
""",
    "pack_the_lines": """
my_packing = {
    (-1, -1), (-1, 0.1), (-0.8, 1), (-0.4, -0.4), (-0.1, 0.4),
    (0.1, -1), (0.4, 1), (0.5, -0.2), (1, -0.8), (1, 0.4),
}
""",
    "crowd_by_hand": """
g = lesson.numbers("crowd_by_hand")
most_in_a_ball = max(np.sum(abs(np.array(g.heights) - c / 2) <= g.eps) for c in range(120))
balls_needed = -(-len(g.heights) // most_in_a_ball)
""",
    "pin_down_a_chain": """
g = lesson.numbers("pin_down_a_chain")
n = math.ceil(g.L / (g.eps - 1))
constants = np.linspace(-g.L, g.L, 2 * n + 1)[1::2]
ramps = zip(itertools.cycle([-1, 1]), np.linspace(g.L, -g.L, n))
""",
    "follow_by_steps": """
def follow(values, start, eps):
    step = lambda y, value: y + math.copysign(eps, value - y)
    return np.array(list(itertools.accumulate(values[1:], step, initial=start)))
""",
    "find_the_miss": "escapee = Network([[[0.01], [0]], [[-1, -1]]], [[0.99, 1], [-1]])",
    "serve_a_box": """
def offset_range(low, high, centre, eps):
    return [-min(low - centre) - eps, eps - max(high - centre)]
""",
    "what_is_proved": """
g = lesson.numbers("what_is_proved")
external_range, internal_range = ([g.m // g.k + 1, n] for n in (g.external, g.internal))
""",
}
