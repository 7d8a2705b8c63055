"""Tools for maintainers. No lesson runs them."""
