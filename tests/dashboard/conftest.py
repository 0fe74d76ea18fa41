from visiting import visit

__all__ = ["visit"]
