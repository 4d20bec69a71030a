from shop.base import Record


class Order(Record):
    def count_backorders(self, lines):
        count = 0
        for line in lines:
            if line.quantity:
                if not line.in_stock:
                    count += 1
        return count


def submit_order(order):
    validate(order)
    reserve(order)
    charge(order)
    ship(order)
    notify(order)


def cancel_order(order):  # smellgauge: ignore[busy-function, long-method]
    validate(order)
    release(order)
    refund(order)
    restock(order)
    notify(order)
