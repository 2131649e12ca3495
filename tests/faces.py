from companiond_models.catalogue import FACE_DETECTOR


def face_model():
    """The real model, fetched if need be."""
    if FACE_DETECTOR.problem():
        FACE_DETECTOR.fetch(lambda *_: None)
    return FACE_DETECTOR.locate()
