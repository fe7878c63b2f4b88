def apply_discount(cents: int, percent: int) -> int:
    """Take a discount off a price, rounding down."""
    if not 0 <= percent <= 100:
        raise ValueError(f"{percent} is not a percentage")
    return cents * (100 - percent) // 100
