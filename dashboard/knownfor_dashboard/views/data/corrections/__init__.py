"""The Data page's tabs for checking and correcting places and topics."""
