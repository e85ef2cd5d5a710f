piece_type: personal essay
audience: general
stage: revision
goals:
  - Tighten it without losing the voice
  - Find out whether the ending is earned
