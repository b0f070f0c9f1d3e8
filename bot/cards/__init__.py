"""The words, embeds and charts that people see."""
