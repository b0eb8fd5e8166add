"""The campaign file: a lasting world, its history and the game in progress, safe on the disk."""

from .campaign import Campaign
from .locations import data_folder, kept_campaigns, known_campaigns, new_campaign_path

__all__ = ["Campaign", "data_folder", "kept_campaigns", "known_campaigns", "new_campaign_path"]
