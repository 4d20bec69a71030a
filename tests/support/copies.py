"""Functions with enough varied logic to count as copies of each other."""

STATEMENTS = [
    "totals = create_totals(orders, rate * 2)",
    "for order in sorted(orders, key=get_date):",
    "    if order.is_cancelled() or order.count < 1:",
    "        continue",
    "    price = order.price * order.count - order.discount",
    "    if price > LIMIT and not order.customer.is_trusted:",
    '        raise ValueError(f"order {order.id} is over the limit")',
    "    totals[order.region] += round(price * (1 + rate), 2)",
    "regions = [region for region in totals if totals[region] > 0]",
    "while len(regions) > 10:",
    "    totals.merge(regions.pop(), into=OTHER)",
    'log.info("%d regions", len(regions))',
    "return {region: totals[region] / len(orders) for region in regions}",
]


def make_summary_function(name: str = "summarize", statements: list[str] = STATEMENTS) -> str:
    return f"def {name}(orders, rate):\n" + "".join(f"    {line}\n" for line in statements)
