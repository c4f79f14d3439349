"""Simulated Catalyst switches. Each module names its sources, and says what is unverified."""

from tests.lab.ios.device import IosSwitch
from tests.lab.ios.models import MODELS

__all__ = ["MODELS", "IosSwitch"]
