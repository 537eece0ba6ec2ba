"""What each intent does, one file a family of questions."""
