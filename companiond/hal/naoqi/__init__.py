"""NAO and Pepper, through NAOqi. Only `connection` and the simulator touch the `qi` package."""
