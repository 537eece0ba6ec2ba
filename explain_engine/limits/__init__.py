"""What advice may do, and the expressions over features that can be limited."""
