"""From two opposing hashtags to themes and a side for every author (dissertation chapter 5)."""
