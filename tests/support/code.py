"""Python source with chosen metrics."""


def make_long_function(
    name: str = "long", lines: int = 120, comment: str = "", step: str = "log"
) -> str:
    return f"def {name}(log):{comment}\n" + "".join(f"    {step}({n})\n" for n in range(lines - 1))


def make_complex_function(name: str = "branchy", branches: int = 40) -> str:
    body = "".join(f"    if x{n}: return {n}\n" for n in range(branches))
    return f"def {name}(x):\n{body}    return x\n"


def make_wide_function(name: str = "wide", parameters: int = 15, indent: str = "") -> str:
    names = ["self"] * bool(indent) + [f"p{n}" for n in range(parameters)]
    return f"{indent}def {name}({', '.join(names)}):\n{indent}    return p0\n"


def make_large_class(name: str = "Big", methods: int = 450, fields: int = 1) -> str:
    body = "".join(
        f"    def m{n}(self):\n        return self._f{n % fields}\n" for n in range(methods)
    )
    return f"class {name}:\n{body}"


def make_hierarchy(depth: int) -> str:
    return "class C0: pass\n" + "".join(f"class C{n + 1}(C{n}): pass\n" for n in range(depth))


# Over the default limits, and cured by one extraction.
TANGLED_REPORT = """\
def build_report(orders, customers):
    # Sum the paid orders.
    totals = {}
    for order in orders:
        if order.is_paid:
            for item in order.items:
                if item.is_taxable and item.price > 0:
                    totals[order.customer] = totals.get(order.customer, 0) + item.price
                elif item.is_refund:
                    totals[order.customer] = totals.get(order.customer, 0) - item.price
        elif order.is_cancelled:
            if order.customer in totals:
                print("cancelled", order)

    rows = []
    for customer in customers:
        if customer in totals:
            for address in customer.addresses:
                if address.is_billing and address.country:
                    rows.append((customer.name, address, totals[customer]))
                elif address.is_default:
                    rows.append((customer.name, None, totals[customer]))
        elif customer.is_active:
            if customer.name:
                rows.append((customer.name, None, 0))
            for note in customer.notes:
                if note.is_urgent or note.is_new:
                    rows.append((customer.name, note, 0))
    return rows
"""
TANGLED_TYPESCRIPT = """\
export function buildReport(orders: any[], customers: any[]) {
  // Sum the paid orders.
  const totals = new Map<string, number>();
  for (const order of orders) {
    if (order.isPaid) {
      for (const item of order.items) {
        if (item.isTaxable && item.price > 0) {
          totals.set(order.customer, item.price);
        } else if (item.isRefund) {
          totals.set(order.customer, -item.price);
        }
      }
    } else if (order.isCancelled) {
      if (totals.has(order.customer)) console.log("cancelled", order);
      if (order.isLate) console.log("late", order);
    }
  }

  for (const customer of customers) {
    if (totals.has(customer.name)) {
      for (const address of customer.addresses) {
        if (address.isBilling && address.country) console.log(address);
        else if (address.isDefault) console.log(customer.name);
      }
    } else if (customer.isActive) {
      for (const note of customer.notes) {
        if (note.isUrgent || note.isNew) console.log(note);
      }
    }
  }
}
"""
