"""What one person cares about. Pure functions."""
