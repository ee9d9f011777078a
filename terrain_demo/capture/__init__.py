"""The frame without a person: screenshots and timedemos."""
