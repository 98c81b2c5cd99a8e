"""The supplement, its gallery, and the numbers to quote."""
