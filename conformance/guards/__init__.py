"""What keeps other people's code, text and files from doing or coming to harm."""
