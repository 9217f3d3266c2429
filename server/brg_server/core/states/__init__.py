"""What a table does in each of its three states. `machine` has them all in one table."""
