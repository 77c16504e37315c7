"""What all work needs: errors, the budget, files, and worker processes."""
