from prices import apply_discount


class Cart:
    """The items that a customer has chosen, with their prices in cents."""

    def __init__(self) -> None:
        self.items: dict[str, int] = {}

    def add(self, name: str, cents: int) -> None:
        self.items[name] = self.items.get(name, 0) + cents

    def remove(self, name: str) -> None:
        del self.items[name]

    def total(self, percent_off: int = 0) -> int:
        return apply_discount(sum(self.items.values()), percent_off)
