"""Every step from one stored format to the next. Never edit one that has been released."""
