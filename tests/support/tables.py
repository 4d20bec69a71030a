"""Made-up mined data, in which longer and more branching functions are fixed more often."""

import numpy as np

from model_export.data.table import Table


def create_function_table(seed: int = 0, rows: int = 4000, projects: int = 4) -> Table:
    random = np.random.default_rng(seed)
    lines = np.ceil(random.lognormal(2.2, 1.0, rows))
    cyclomatic = 1 + random.binomial(lines.astype(int), random.beta(2, 8, rows))
    entity = np.arange(rows)
    return Table(
        "function",
        {
            "project": entity % projects,
            "file": entity // 10,
            "entity": entity,
            "month": 24_000 + 12 * random.integers(0, 6, rows),
            "months": np.full(rows, 12),
            "fixes": random.poisson(lines / 400 + cyclomatic / 100),
            "code_lines": lines,
            "effective_statements": lines,
            "cyclomatic": cyclomatic.astype(float),
            "effective_cyclomatic": cyclomatic.astype(float),
            "nesting": np.floor(np.log2(cyclomatic)),
            "required_parameters": random.poisson(2, rows).astype(float),
        },
    )
