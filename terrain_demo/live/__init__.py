"""Flying in real time: pacing the frames, the warm-up, and the render scale that holds the frame rate.

Start at `frames.py`. The window and `bench --live` both run it, so what is measured is what a person sees.
"""
