"""Tables that need no scenario. Each module's `rows(seed)` gives one."""
