"""Writing a family's reference parser as a plugin for a real engine."""
