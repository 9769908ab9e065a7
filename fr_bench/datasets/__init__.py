"""Loaders. Each lists pictures, people, roles and eye points, and decodes nothing."""
