"""Rules that need no secret. The referee, the bots and the client all call these."""
