"""The bots, and the process that seats them. A bot knows only its briefing and its views."""
