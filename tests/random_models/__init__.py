"""Seeded random models with their true answers, found by brute force. Nothing here imports srch."""

from random_models.constraint import ConstraintModel, constraint_model
from random_models.planning import PlanningModel, planning_model
from random_models.state_space import ENDLESS

__all__ = ["ENDLESS", "ConstraintModel", "PlanningModel", "constraint_model", "planning_model"]
