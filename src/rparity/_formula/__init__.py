"""R's formula pipeline: tokens, syntax tree, terms, model frame and design matrix.

frame = build_model_frame("y ~ a * log(x)", data, weights="w")
frame.response, frame.weights, frame.offset, frame.rows
design = build_design_matrix(frame)
new = build_design_matrix(frame.frame_spec.build_frame(newdata), design.contrasts)
"""

from rparity._formula.design import Design, build_design_matrix, build_predictor_matrix
from rparity._formula.frames import ModelFrame, ModelFrameSpec, build_model_frame
from rparity._formula.terms import Terms, parse_terms
from rparity._formula.values import Value

__all__ = [
    "Design",
    "ModelFrame",
    "ModelFrameSpec",
    "Terms",
    "Value",
    "build_design_matrix",
    "build_model_frame",
    "build_predictor_matrix",
    "parse_terms",
]
