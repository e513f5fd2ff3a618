#pragma once

#include "analysis/prediction/prediction.h"

void weft_predict_print_text(const WeftPrediction *prediction);
void weft_predict_print_json(const WeftPrediction *prediction);
