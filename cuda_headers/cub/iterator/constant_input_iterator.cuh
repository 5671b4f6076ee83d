#pragma once

#include "transform_input_iterator.cuh"
