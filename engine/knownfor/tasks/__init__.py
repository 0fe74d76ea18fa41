"""The questions that models answer. Each folder declares one `TASK`, in its `task.py`."""
