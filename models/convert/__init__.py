"""Turn publishers' weights into the forms that run fast on a CPU, without torch."""
