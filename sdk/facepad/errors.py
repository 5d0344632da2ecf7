"""The errors that facepad raises on purpose. Each message names the cause and the way out."""


class FacepadError(Exception):
    """Something that the user can put right."""


class InputError(FacepadError, ValueError):
    """A picture, video, array, table or setting cannot be used."""


class ModelError(FacepadError):
    """A model file cannot be loaded or run."""


class PluginError(FacepadError):
    """A plugin is missing or faulty, or the chosen stages cannot work together."""


class WeightsError(FacepadError):
    """Pretrained weights cannot be fetched, or are not the pinned ones."""


class GalleryError(FacepadError):
    """A gallery cannot be used, or does not hold the person."""
