"""What a browser tab is looking at: its workspace, its selections, and its running fits."""
