"""What every moving body shares."""
