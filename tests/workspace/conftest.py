from studies import named_in, studied, study

__all__ = ["named_in", "studied", "study"]
