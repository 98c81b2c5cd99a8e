"""The methods that a config can name: ours by a short name, and any other by its class."""
