"""Decision systems. `catalogue` finds one, and `system` joins the parts that the folders here provide."""
