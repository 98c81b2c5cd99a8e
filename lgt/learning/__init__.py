"""What lies between a user's data and a classifier."""
