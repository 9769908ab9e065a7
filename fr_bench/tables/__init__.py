"""The papers' tables and figures, from their declarations and stored runs."""
