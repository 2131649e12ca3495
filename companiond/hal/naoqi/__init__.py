"""NAO and Pepper, through NAOqi."""
