"""The course's module of this name, for a player that is run without it."""


class TimingMazeState:
    """What the drone reports on one turn. All places are offsets from the walker."""

    def __init__(
        self,
        maze_state: list[tuple[int, int, int, int]],
        is_end_visible: bool,
        end_x: int,
        end_y: int,
        start_x: int,
        start_y: int,
    ) -> None:
        # A (dx, dy, side, state) for each door in sight.
        self.maze_state = maze_state
        self.is_end_visible = is_end_visible
        self.start_x = start_x
        self.start_y = start_y
        # Players rely on these being absent while the target is out of sight.
        if is_end_visible:
            self.end_x = end_x
            self.end_y = end_y

    def __str__(self) -> str:
        target = f"at ({self.end_x}, {self.end_y})" if self.is_end_visible else "out of sight"
        start = f"({self.start_x}, {self.start_y})"
        return f"{len(self.maze_state)} doors seen, start at {start}, target {target}"
