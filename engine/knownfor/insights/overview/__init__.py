"""A workspace at a glance: how complete it is, what it supports, and what stands out."""
