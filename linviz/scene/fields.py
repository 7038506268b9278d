"""Field types that hold a member of a registry: given by name or as a dictionary, saved as a dictionary."""

from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from linviz.core.base.registry import Member
from linviz.core.losses import LOSSES, Loss
from linviz.core.models import MODELS, Model
from linviz.core.optimizers import OPTIMIZERS, Optimizer
from linviz.core.penalties import PENALTIES, Penalty

_SAVED = PlainSerializer(Member.as_dict, return_type=dict[str, Any])

AnyModel = Annotated[Model, PlainValidator(MODELS.parse), _SAVED]
AnyLoss = Annotated[Loss, PlainValidator(LOSSES.parse), _SAVED]
AnyPenalty = Annotated[Penalty, PlainValidator(PENALTIES.parse), _SAVED]
AnyOptimizer = Annotated[Optimizer, PlainValidator(OPTIMIZERS.parse), _SAVED]
