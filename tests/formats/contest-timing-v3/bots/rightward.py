def step() -> int:
    return 2
