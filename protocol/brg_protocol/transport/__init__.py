"""How a message travels: encoded, sealed, and published on a topic of an MQTT broker."""
