ANSWERS = {
    "two_distances": """
from course_lib import sup_distance
g = lesson.numbers("two_distances")
lines = Network([[[g.w]]], [[g.b]]), Network([[[g.w_prime]]], [[g.b_prime]])
parameter_distance = np.linalg.norm(lines[0].parameters - lines[1].parameters, np.inf)
uniform_distance = sup_distance(*lines, (-g.R, g.R))
""",
    "stretch_a_vector": """
g = lesson.numbers("stretch_a_vector")
vector = [(-1) ** j * 1e200 for j in range(g.columns)]
matrix = [[(-1) ** (i + j) * 0.9 * g.B for j in range(g.columns)] for i in range(g.rows)]
""",
    "size_recursion": """
def activation_bounds(widths, B, R):
    unit = R / widths[0] ** 0.5
    yield R
    for before, after in zip(widths, widths[1:]):
        unit = B * (before * unit + 1)
        yield unit * after**0.5
""",
    "mend_the_proof": """
g = lesson.numbers("mend_the_proof")
faulty_step, mended_K = 3.0, np.int64(2) * g.R * g.B
""",
    "constants_by_hand": """
g = lesson.numbers("constants_by_hand")
family = BoundedClass(Architecture(g.widths), g.B, g.R)
A_1, (_, C_1, C_2) = family.activation_bounds[1], family.perturbation_constants
""",
    "change_recursion": """
def perturbation_constants(widths, B, A):
    C = np.zeros(len(widths))
    for l in range(1, len(widths)):
        C[l] = (B * C[l - 1] + A[l - 1]) * (widths[l] * widths[l - 1]) ** 0.5 + widths[l] ** 0.5
    return C
""",
    "leave_the_band": """
from fractions import Fraction
w, _, v, _ = lesson.numbers("leave_the_band").theta
escaping_x = Fraction(61, 10) / Fraction(str(v)) * (1 if w > 0 else -1)
""",
    "move_the_input": """
g = lesson.numbers("move_the_input")
steep = Network([np.full(g.widths[1::-1], g.B), np.full((1, g.widths[1]), g.B)],
                [np.zeros(g.widths[1]), [0]])
input_K = steep([np.ones(g.widths[0]) / g.widths[0] ** 0.5])
""",
    "amplify_a_change": """
g = lesson.numbers("amplify_a_change")
theta = np.full(7, g.B)
original = Network.from_parameters(Architecture([1, 2, 1]), theta)
perturbed = Network.from_parameters(Architecture([1, 2, 1]), theta - g.delta)
""",
    "read_the_constants": """
g = lesson.numbers("read_the_constants")
family = BoundedClass(Architecture(g.widths), g.B, g.R)
size_bound = family.activation_bounds[2]
change_bound = family.perturbation_constants[2] * g.delta
weight_term_bound = np.linalg.norm(np.full(g.widths[1:3], g.delta)) * family.activation_bounds[1]
""",
}
