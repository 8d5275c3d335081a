"""Building the manual's site and its picture, and running its examples."""
