"""Times the jobs of three examples in plain NumPy and SciPy, with the same types and sizes.

It prints the lines that anomaly_detector.cpp, kalman.cpp and gaussian_process.cpp print.
"""

import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_solve, cholesky, solve_triangular

Array = NDArray[Any]
random = np.random.default_rng(0)


def timed(name: str, job: Callable[[], Array]) -> None:
    print(f"{name}: {1000 * min(timeit.repeat(job, number=1, repeat=4)):.1f} ms")


def normal(*shape: int) -> Array:
    return random.standard_normal(shape, dtype=np.float32)


def anomaly_detector() -> None:
    image, lines, forgetting = 100 + normal(50_000, 188), 100 + normal(8, 250, 188), 0.9998

    def learn() -> tuple[Array, Array, Array]:
        mean = image.mean(axis=0)
        deviations = image - mean
        return mean, deviations, np.linalg.inv(deviations.T @ deviations / len(image))

    def score(deviations: Array, inverse: Array) -> Array:
        scores: Array = np.einsum("ij,ij->i", deviations @ inverse, deviations)
        return scores

    mean, _, first_inverse = learn()

    def stream() -> Array:
        inverse, scores = first_inverse.copy(), []
        for line in lines:
            deviations = line - mean
            scores.append(score(deviations, inverse))
            for x in deviations:
                v = inverse @ x
                inverse -= np.outer(v / (forgetting / (1 - forgetting) + x @ v), v)
                inverse /= forgetting
        return np.concatenate(scores)

    timed("detector, image", lambda: score(*learn()[1:]))
    timed("detector, stream", stream)


def kalman() -> None:
    count, steps = 20_000, 25
    identity, h = np.eye(4, dtype=np.float32), np.eye(2, 4, dtype=np.float32)
    f = identity + np.eye(4, k=2, dtype=np.float32)
    q = np.diag([0, 0, 1e-4, 1e-4]).astype(np.float32)
    variances = 0.01 * (1 + np.arange(count) % 50)
    r = np.multiply.outer(variances, [[1, 0.5], [0.5, 1]]).astype(np.float32)
    record = 0.1 * normal(steps, count, 2, 1)

    def run() -> Array:
        x: Array = np.zeros((count, 4, 1), np.float32)
        p: Array = np.tile(identity, (count, 1, 1))
        log_likelihood: Array = np.full(count, -steps * np.log(2 * np.pi), np.float32)
        for z in record:
            x, p = f @ x, f @ p @ f.T + q
            y, cross = z - h @ x, p @ h.T
            s = h @ cross + r
            s_inverse = np.linalg.inv(s)
            distance = (y.swapaxes(1, 2) @ s_inverse @ y).ravel()
            log_likelihood -= (distance + np.linalg.slogdet(s)[1]) / 2
            k = cross @ s_inverse
            kept = identity - k @ h
            x, p = x + k @ y, kept @ p @ kept.swapaxes(1, 2) + k @ r @ k.swapaxes(1, 2)
        return log_likelihood

    timed("Kalman filters", run)


def gaussian_process() -> None:
    sites, queries = random.uniform(0, 1, (2000, 2)), random.uniform(0.1, 0.9, (200, 2))

    def covariances(points: Array) -> Array:
        values: Array = np.exp(-(((points[:, None] - sites) / 0.2) ** 2).sum(axis=2) / 2)
        return values

    prior, cross = covariances(sites), covariances(queries)
    measured = random.standard_normal((20, len(sites)))

    def factor() -> Array:
        covariance = prior.copy()
        covariance[np.diag_indices_from(covariance)] += 0.1**2
        lower: Array = cholesky(covariance, lower=True)
        return lower

    lower = factor()

    def variances() -> Array:
        result: Array = 1 - (solve_triangular(lower, cross.T, lower=True) ** 2).sum(axis=0)
        return result

    def surveys() -> Array:
        return np.stack([cross @ cho_solve((lower, True), y) for y in measured])

    timed("regression, factor", factor)
    timed("regression, variances", variances)
    timed("regression, surveys", surveys)


if __name__ == "__main__":
    anomaly_detector()
    kalman()
    gaussian_process()
