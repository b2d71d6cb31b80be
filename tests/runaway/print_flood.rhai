loop { print("\x1b[2J"); }
