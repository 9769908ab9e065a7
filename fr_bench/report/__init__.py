"""One self-contained HTML page from stored runs and tables."""
