"""The retrieve stage: ranking memories for a query, and showing where one came from. Start at `recall`."""
