"""Turn a model's logits into probabilities that hold on proteins it has not seen.

This is beta calibration (Kull, Silva Filho and Flach, 2017): the log-odds are a line in the logit with one
slope at the low end and another at the high end. Incomplete labels need the second, since even a sure call
is often not annotated. A prior keeps a term with few positives close to the curve that is usual.
"""

import numpy as np
import scipy
from scipy.special import expit, log_expit

BEND = -1.5  # the logit around which one slope gives way to the other
# The low slope, the high slope and the offset.
PRIOR_MEAN = np.array([1.2, 0.6, -0.5])
PRIOR_SPREAD = np.array([0.15, 0.1, 0.7])
LEAST_SLOPE = 0.05  # calibration never reorders


def fit_calibration(logits: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """One term's most probable parameters, from the best-region logits of held-out proteins."""
    basis = np.column_stack([log_expit(logits - BEND), -log_expit(BEND - logits), np.ones(len(logits))])

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        odds, surprise = basis @ parameters, (parameters - PRIOR_MEAN) / PRIOR_SPREAD
        value = -log_expit(np.where(truth, odds, -odds)).sum() + surprise @ surprise / 2
        return value, (expit(odds) - truth) @ basis + surprise / PRIOR_SPREAD

    bounds = [(LEAST_SLOPE, None), (LEAST_SLOPE, None), (None, None)]
    return scipy.optimize.minimize(loss, PRIOR_MEAN, jac=True, method="L-BFGS-B", bounds=bounds).x


def calibrate(logits: np.ndarray, parameters: np.ndarray) -> np.ndarray:
    """Probabilities, strictly rising with the logits."""
    low, high, offset = parameters
    return expit(high * (logits - BEND) + (low - high) * log_expit(logits - BEND) + offset)
