"""Field types that hold a member of a registry: given by name or as a dictionary, saved as a dictionary."""

from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from linviz.core.losses import LOSSES, Loss
from linviz.core.optimizers import OPTIMIZERS, Optimizer
from linviz.core.penalties import PENALTIES, Penalty
from linviz.core.registry import Member

_SAVED = PlainSerializer(Member.as_dict, return_type=dict[str, Any])

AnyLoss = Annotated[Loss, PlainValidator(LOSSES.parse), _SAVED]
AnyPenalty = Annotated[Penalty, PlainValidator(PENALTIES.parse), _SAVED]
AnyOptimizer = Annotated[Optimizer, PlainValidator(OPTIMIZERS.parse), _SAVED]
