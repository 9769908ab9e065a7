"""From stored scores to figures. Rates are fractions until they are printed."""
