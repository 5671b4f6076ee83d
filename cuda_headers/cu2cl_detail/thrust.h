// Every header of Thrust gives all of it: NVIDIA's include so much of each other that programs leave includes out.
#pragma once

#include <array>
#include <atomic>
#include <cfloat>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <optional>

#include "thrust_reorder.h"

#define THRUST_MAJOR_VERSION 3
#define THRUST_MINOR_VERSION 0
#define THRUST_SUBMINOR_VERSION 1
#define THRUST_VERSION 300001
