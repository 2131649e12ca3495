"""The built-in behaviours. They meet only on the bus and never import each other."""
