from studies import named_in, studied, study
from visiting import visit

__all__ = ["named_in", "studied", "study", "visit"]
