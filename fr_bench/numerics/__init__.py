"""Linear algebra shared by the methods. Rows are samples, and nothing here touches a file."""
