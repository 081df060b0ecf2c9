import numpy as np
from scipy import sparse

from rsfp_graph.model.linear.levels import Level
from rsfp_graph.model.solver import lbfgs
from rsfp_graph.model.solver.cost import Cost, Objective, Targets


def test_merged_columns_give_the_minimum_of_the_full_design():
    random = np.random.default_rng(0)
    words = sparse.random_array((300, 12), density=0.2, rng=0, dtype=np.float32)
    tokens = sparse.hstack([words, 0.4 * words.tocsc()[:, :5], sparse.csr_array((300, 3))], "csr", np.float32)
    dense = random.normal(size=(300, 2)).astype(np.float32)
    level = Level(tokens, dense, np.arange(0, 301, 3), tokens[:100])
    targets = Targets((random.random((100, 2)) < 0.3).astype(np.int8))
    objective = Objective(loss="log", sharpness=1.0, penalty=0.01)

    design, basis = level.merged
    assert (level.design.size, design.size) == (2 * 20 + 3, 2 * 12 + 3)
    full, merged = (
        lbfgs.minimise(Cost(each, targets, objective), steps=300, tolerance=0)
        for each in (level.design, design)
    )
    assert np.allclose(basis @ merged, full, atol=5e-3)
